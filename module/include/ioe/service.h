/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * The library as a Zephyr subsystem. Not part of a standalone build.
 *
 * With CONFIG_IOE_SERVICE, keys stay in a persistent store and are named by handle, and worker
 * threads run every operation, so a caller needs no large stack. Inputs are copied when a request
 * is made, and outputs when it is collected: no worker touches a caller's memory, unless the build
 * lowers CONFIG_IOE_SERVICE_COPY_SIZE. Call from threads only. docs/service.md has the whole
 * picture.
 */

#ifndef IOE_SERVICE_H_
#define IOE_SERVICE_H_

#include <ioe/calls.h>
#include <ioe/cls.h>

#ifdef CONFIG_IOE_SERVICE
#include <zephyr/kernel.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

/**
 * Zephyr's secure generator, sys_csrand_get(). It may block, so it is not for interrupt handlers.
 * The service hedges it as <ioe/hedge.h> says, with its keys and a stored count of starts. It then
 * waits until the service has read its store, and needs IOE_HEDGE_STACK_SIZE.
 */
extern const struct ioe_rng ioe_system_rng;

#ifdef CONFIG_IOE_SERVICE

/** Without CONFIG_IOE_SERVICE_WORKERS: the stack that a call needs, beside its caller's own. */
#ifdef CONFIG_IOE_CLS_HANDSHAKE
#define IOE_SERVICE_STACK_SIZE (IOE_CLS_HANDSHAKE_STACK_SIZE + CONFIG_IOE_SERVICE_STACK_RESERVE)
#else
#define IOE_SERVICE_STACK_SIZE (IOE_CLS_STACK_SIZE + CONFIG_IOE_SERVICE_STACK_RESERVE)
#endif

/** For the typed calls and for a node. Each call waits without limit. */
extern const struct ioe_service ioe_system_service;

/** Runs on a worker thread, with 1 KB of stack: it must not wait for the service. */
typedef void (*ioe_callback)(int result, const struct ioe_reply *reply, void *context);

struct ioe_statistics {
	uint32_t calls;
	uint32_t failures;
	/** From when a worker took the request, so preemption counts and queueing does not. */
	uint64_t total_us;
	uint32_t longest_us;
};

/**
 * Runs a request and waits for it.
 *
 * @param reply May be NULL if the operation has none.
 * @retval IOE_ERR_BUSY    The queue stayed full for the whole timeout.
 * @retval IOE_ERR_TIMEOUT The request was cancelled, as by ioe_cancel().
 * @return Otherwise the operation's result.
 */
__syscall int ioe_call(const struct ioe_request *request, struct ioe_reply *reply,
		       k_timeout_t timeout);

/**
 * Queues a request, which holds its place until ioe_collect() or ioe_cancel() ends it.
 *
 * @param signal Raised with the result; may be NULL.
 * @return A positive ticket, or IOE_ERR_BUSY at once if the queue is full or the service is still
 *         reading its store after a start.
 */
__syscall int ioe_submit(const struct ioe_request *request, struct k_poll_signal *signal);

/** The same for a kernel thread, with a callback in place of ioe_collect(). */
int ioe_submit_with_callback(const struct ioe_request *request, ioe_callback callback,
			     void *context);

/**
 * Waits for a submitted request, and ends it.
 *
 * @retval IOE_ERR_TIMEOUT   It is still pending.
 * @retval IOE_ERR_CANCELLED The ticket is not, or no longer, that of a request.
 * @retval IOE_ERR_BUFFER    If from the reply being too short, it can be collected again.
 */
__syscall int ioe_collect(int ticket, struct ioe_reply *reply, k_timeout_t timeout);

/**
 * Ends a request with no signal or callback. One that is running stops before its next step, or
 * has its reply discarded: what it already did to the store or a channel stands.
 *
 * @retval IOE_ERR_CANCELLED Too late: it has been collected, or its callback has begun.
 */
__syscall int ioe_cancel(int ticket);

/** Since the start. IOE_ERR_ARGUMENT past the last operation. */
__syscall int ioe_statistics_get(enum ioe_op op, struct ioe_statistics *statistics);

/** The `fill` of ioe_system_rng. */
__syscall int ioe_system_rng_fill(void *context, uint8_t *out, size_t len);

#ifdef CONFIG_USERSPACE
/** Lets a user thread use whatever the handle holds, or stops it. For kernel threads only. */
int ioe_key_grant(ioe_handle key, struct k_thread *thread);
int ioe_key_withdraw(ioe_handle key, struct k_thread *thread);
#endif

#endif /* CONFIG_IOE_SERVICE */

#ifdef __cplusplus
}
#endif

#ifdef CONFIG_IOE_SERVICE
#include <zephyr/syscalls/service.h>
#endif

#endif /* IOE_SERVICE_H_ */
