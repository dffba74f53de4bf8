/* SPDX-License-Identifier: Apache-2.0 */

#define UBRR_VALUE 0
#define USE_2X     0
