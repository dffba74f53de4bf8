/* SPDX-License-Identifier: Apache-2.0 */

/* The built-in SHA-256 once more, for a build in which another has the usual names. */

#undef CONFIG_IOE_ENGINE

/* NOLINTNEXTLINE(bugprone-suspicious-include) */
#include "backends/symmetric/small/sha256.c"
