/* SPDX-License-Identifier: Apache-2.0 */

#include <string.h>

#include <ioe/keys.h>

void ioe_wipe(void *secret, size_t len)
{
	if (secret == NULL) {
		return;
	}
	memset(secret, 0, len);
	/* The compiler must assume that the zeros are read. */
	__asm__ volatile("" : : "r"(secret) : "memory");
}
