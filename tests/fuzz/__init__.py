# SPDX-License-Identifier: Apache-2.0
"""`make fuzz`: the fuzzers in C, and in `targets` those in Python. tools/lab/fuzz.py runs them."""
