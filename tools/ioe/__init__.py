# SPDX-License-Identifier: Apache-2.0
"""Host tools for ioe-crypto. Nothing here is a stable interface."""
