# SPDX-License-Identifier: Apache-2.0
"""Tests of the library on the host, under ASan and UBSan."""
