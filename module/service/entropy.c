/* SPDX-License-Identifier: Apache-2.0 */

#include <zephyr/random/random.h>

#include <ioe/service.h>

static int fill_from_system(void *context, uint8_t *out, size_t len)
{
	ARG_UNUSED(context);
	return sys_csrand_get(out, len);
}

const struct ioe_rng ioe_system_rng = {.fill = fill_from_system};
