# SPDX-License-Identifier: Apache-2.0
"""Tests of the ATmega328P build, in simavr."""
