/* SPDX-License-Identifier: Apache-2.0 */

#include <sys/random.h>

#include "binding.h"

/* The library draws 32 bytes at a time, and getentropy() gives up to 256 or fails. */
static int fill(void *context, uint8_t *out, size_t len)
{
	(void)context;
	return getentropy(out, len);
}

const struct ioe_rng *ioe_host_rng(void)
{
	static const struct ioe_rng rng = {fill, NULL};

	return &rng;
}
