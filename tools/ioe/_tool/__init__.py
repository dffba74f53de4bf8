# SPDX-License-Identifier: Apache-2.0
"""The parts of the `ioe` command. Its commands and files are stable, and these modules are not."""
