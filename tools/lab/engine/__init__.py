# SPDX-License-Identifier: Apache-2.0
"""The Verilog engine in Verilator, and through the open FPGA tools."""
