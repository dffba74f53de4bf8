/* SPDX-License-Identifier: Apache-2.0 */

/*
 * System calls. A module cannot add a kind of kernel object, so an idle semaphore stands for each
 * handle and each place in the queue. The kernel then keeps the grants, and drops a thread's when
 * it ends.
 */

#include <zephyr/internal/syscall_handler.h>

#include "port/zephyr/queue.h"

BUILD_ASSERT(CONFIG_PRIVILEGED_STACK_SIZE >= CONFIG_IOE_SERVICE_STACK_RESERVE,
	     "ioe_system_rng needs a CONFIG_PRIVILEGED_STACK_SIZE of at least "
	     "CONFIG_IOE_SERVICE_STACK_RESERVE");

static struct k_sem key_tokens[CONFIG_IOE_SERVICE_HANDLES];
static struct k_sem job_tokens[CONFIG_IOE_SERVICE_QUEUE];

static bool is_granted(const struct k_sem *token)
{
	return k_object_validate(k_object_find(token), K_OBJ_SEM, _OBJ_INIT_ANY) == 0;
}

static bool is_handle(uint32_t key)
{
	return key >= 1 && key <= CONFIG_IOE_SERVICE_HANDLES;
}

int ioe_key_grant(ioe_handle key, struct k_thread *thread)
{
	if (!is_handle(key) || thread == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	k_object_access_grant(&key_tokens[key - 1], thread);
	return 0;
}

int ioe_key_withdraw(ioe_handle key, struct k_thread *thread)
{
	if (!is_handle(key) || thread == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	k_object_access_revoke(&key_tokens[key - 1], thread);
	return 0;
}

void ioe_access_claim(size_t index, bool by_user)
{
	struct k_object *object = k_object_find(&job_tokens[index]);

	memset(object->perms, 0, sizeof(object->perms));
	if (by_user) {
		k_object_access_grant(&job_tokens[index], k_current_get());
	}
}

bool ioe_access_is_orphan(size_t index)
{
	static const uint8_t nobody[CONFIG_MAX_THREAD_BYTES];

	return memcmp(k_object_find(&job_tokens[index])->perms, nobody, sizeof(nobody)) == 0;
}

static int check_key(uint32_t key)
{
	return is_handle(key) && is_granted(&key_tokens[key - 1]) ? 0 : IOE_ERR_DENIED;
}

/* Everything that can end the thread happens here, before the service holds anything for it. */
static int read_request(struct ioe_request *copy, const struct ioe_request *request)
{
	K_OOPS(k_usermode_from_copy(copy, request, sizeof(*copy)));

	const struct ioe_bytes *const inputs[] = IOE_INPUTS_OF(copy);

	for (size_t i = 0; i < ARRAY_SIZE(inputs); i++) {
		K_OOPS(inputs[i]->len > 0 &&
		       K_SYSCALL_MEMORY_READ(inputs[i]->data, inputs[i]->len));
	}
	IOE_TRY(ioe_operation_check(copy, CONFIG_IOE_SERVICE_DATA_SIZE));
	if (ioe_operation_is_privileged(copy->op)) {
		return IOE_ERR_DENIED;
	}
	for (uint32_t i = 0; i < ioe_operation_peers(copy); i++) {
		IOE_TRY(check_key(copy->peer + i));
	}
	return check_key(copy->key);
}

static void read_reply(struct ioe_reply *copy, const struct ioe_reply *reply)
{
	*copy = (struct ioe_reply){0};
	if (reply != NULL) {
		K_OOPS(K_SYSCALL_MEMORY_WRITE(reply, sizeof(*reply)));
		memcpy(copy, reply, sizeof(*copy));
		K_OOPS(copy->len > 0 && K_SYSCALL_MEMORY_WRITE(copy->data, copy->len));
	}
}

static int write_reply(struct ioe_reply *reply, const struct ioe_reply *copy, int result)
{
	if (result == 0 && reply != NULL) {
		K_OOPS(k_usermode_to_copy(reply, copy, sizeof(*copy)));
	}
	return result;
}

static int z_vrfy_ioe_call(const struct ioe_request *request, struct ioe_reply *reply,
			   k_timeout_t timeout)
{
	struct ioe_request request_copy;
	struct ioe_reply reply_copy;

	read_reply(&reply_copy, reply);
	IOE_TRY(read_request(&request_copy, request));
	return write_reply(reply, &reply_copy,
			   ioe_queue_call(&request_copy, &reply_copy, timeout, true));
}
#include <zephyr/syscalls/ioe_call_mrsh.c>

static int z_vrfy_ioe_submit(const struct ioe_request *request, struct k_poll_signal *signal)
{
	struct ioe_request copy;

	if (signal != NULL) {
		K_OOPS(K_SYSCALL_OBJ(signal, K_OBJ_POLL_SIGNAL));
		/* One that was allocated could be freed before the worker raises it. */
		if ((k_object_find(signal)->flags & K_OBJ_FLAG_ALLOC) != 0) {
			return IOE_ERR_ARGUMENT;
		}
	}
	IOE_TRY(read_request(&copy, request));
	return ioe_queue_submit(&(struct submission){&copy, SIZE_MAX, sys_timepoint_calc(K_NO_WAIT),
						     .signal = signal, .from_user = true});
}
#include <zephyr/syscalls/ioe_submit_mrsh.c>

/* The ticket is read first: were the place reused after the check, that ticket would be dead. */
static int check_ticket(int ticket)
{
	return ioe_queue_is_live(ticket) && is_granted(&job_tokens[queue_index_of(ticket)])
		       ? 0
		       : IOE_ERR_CANCELLED;
}

static int z_vrfy_ioe_collect(int ticket, struct ioe_reply *reply, k_timeout_t timeout)
{
	struct ioe_reply copy;

	read_reply(&copy, reply);
	IOE_TRY(check_ticket(ticket));
	return write_reply(reply, &copy, z_impl_ioe_collect(ticket, &copy, timeout));
}
#include <zephyr/syscalls/ioe_collect_mrsh.c>

static int z_vrfy_ioe_cancel(int ticket)
{
	IOE_TRY(check_ticket(ticket));
	return z_impl_ioe_cancel(ticket);
}
#include <zephyr/syscalls/ioe_cancel_mrsh.c>

static int z_vrfy_ioe_statistics_get(enum ioe_op op, struct ioe_statistics *statistics)
{
	K_OOPS(K_SYSCALL_MEMORY_WRITE(statistics, sizeof(*statistics)));
	return z_impl_ioe_statistics_get(op, statistics);
}
#include <zephyr/syscalls/ioe_statistics_get_mrsh.c>

static int z_vrfy_ioe_system_rng_fill(void *context, uint8_t *out, size_t len)
{
	K_OOPS(K_SYSCALL_MEMORY_WRITE(out, len));
	return z_impl_ioe_system_rng_fill(context, out, len);
}
#include <zephyr/syscalls/ioe_system_rng_fill_mrsh.c>
