/* SPDX-License-Identifier: Apache-2.0 */

/* For RELIC, where the C library lacks this header. */
#define alloca(size) __builtin_alloca(size)
