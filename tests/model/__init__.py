# SPDX-License-Identifier: Apache-2.0
"""A readable model of the schemes that shares no arithmetic with the C. Not for real keys."""
