# SPDX-License-Identifier: Apache-2.0
"""Years of a fleet's life from one seed: real nodes, gateways and authority, and a bad network."""
