# SPDX-License-Identifier: Apache-2.0
"""Proves the generated field kernels right for every input.

machine.py assembles a kernel and runs its instructions on unknown numbers, by the meaning that
thumb.py, rv32.py, x86_64.py or avr.py gives them. Every word is then an exact expression in the
inputs and the carries (forms.py, words.py). solver.py shows that the result meets its contract in
contracts.py. samples.py checks all but the solver against an emulator.
"""
