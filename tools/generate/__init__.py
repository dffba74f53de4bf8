# SPDX-License-Identifier: Apache-2.0
"""Build-time generators of constants, tables and assembly. Standard library only."""
