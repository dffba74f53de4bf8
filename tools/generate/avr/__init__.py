# SPDX-License-Identifier: Apache-2.0
"""Assembly and tables for the 8-bit AVR."""
