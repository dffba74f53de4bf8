# SPDX-License-Identifier: Apache-2.0
"""The engine's register map and microcode, and the Verilog and C that follow from them."""
