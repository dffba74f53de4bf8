# SPDX-License-Identifier: Apache-2.0
"""Tests of the Python package and the `ioe` command."""
