# SPDX-License-Identifier: Apache-2.0
"""Each of these is a fuzzer. Its `readers(patch)` runs in an empty folder, and yields Readers."""
