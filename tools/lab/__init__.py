# SPDX-License-Identifier: Apache-2.0
"""Emulator runs, the benchmark and its reports. They work in a checkout, and are not installed."""
