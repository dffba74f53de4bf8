# SPDX-License-Identifier: Apache-2.0
"""`make mutants`: removes each check of the schemes in turn, and sees whether a test fails."""
