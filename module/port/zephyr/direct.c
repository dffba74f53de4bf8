/* SPDX-License-Identifier: Apache-2.0 */

/* The service with no threads: each request runs on its caller's stack, one at a time. */

#include "arch/stack.h"
#include "port/zephyr/queue.h"

/* The library clears its own stack, but keys also pass through the operations' and the store's. */
#define OWN_DEPTH (IOE_SERVICE_STACK_SIZE - IOE_CLS_STACK_SIZE)

static K_MUTEX_DEFINE(turn);

static int take_turn(k_timeout_t timeout)
{
	if (k_is_pre_kernel() || k_mutex_lock(&turn, timeout) != 0) {
		return IOE_ERR_BUSY;
	}
	if (ioe_system_device.config == NULL) {
		ioe_system_device_start();
	}
	return 0;
}

static int end_turn(int result)
{
	(void)k_mutex_unlock(&turn);
	return ioe_clear_stack(OWN_DEPTH, result);
}

int z_impl_ioe_call(const struct ioe_request *request, struct ioe_reply *reply, k_timeout_t timeout)
{
	static uint8_t output[CONFIG_IOE_SERVICE_DATA_SIZE];

	IOE_TRY(take_turn(timeout));
	return end_turn(
		ioe_operation_call(&ioe_system_device, request, reply, output, sizeof(output)));
}

int z_impl_ioe_system_rng_fill(void *context, uint8_t *out, size_t len)
{
	IOE_TRY(take_turn(K_FOREVER));
	return end_turn(ioe_system_device.rng.fill(&ioe_system_device, out, len));
}
