/* SPDX-License-Identifier: Apache-2.0 */

/* RELIC declares a jmp_buf even with its exceptions off. Zephyr's minimal C library has none. */
typedef int jmp_buf[1];
