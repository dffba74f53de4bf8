# SPDX-License-Identifier: Apache-2.0
"""Network studies: `ioe sim`."""
