/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * The library as a Zephyr subsystem. It is not part of a standalone build.
 *
 * With CONFIG_IOE_SERVICE, keys stay in a persistent store and are named by handle, and worker
 * threads run every operation, so a caller needs no large stack. calls.h has a typed call for each
 * operation, which waits until it is done. The calls here let you wait in other ways. Make them
 * from threads only.
 *
 * Inputs are copied when a request is made, and outputs when it is collected. A timeout or a
 * cancellation therefore leaves no pointer behind, unless the build lowers
 * CONFIG_IOE_SERVICE_COPY_SIZE.
 *
 * The service starts just before main(), or when it is first used. A SYS_INIT function may use it
 * once the store's driver is ready: at the level APPLICATION, and with a PSA store after
 * CONFIG_APPLICATION_INIT_PRIORITY. Before the kernel runs, the result is IOE_ERR_BUSY.
 *
 * With CONFIG_USERSPACE, all are system calls but those for kernel threads only. A request belongs
 * to the thread that made it, and a channel to whoever may use its key. A pointer to memory that a
 * user thread does not own ends that thread.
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
 * Zephyr's secure generator, sys_csrand_get(). Pass its address wherever a call takes a generator.
 * It may block, so it is not for interrupt handlers.
 *
 * The service hedges it as hedge.h says, with its keys and a count of starts, so that a generator
 * which repeats after a restart replays no handshake. It then needs IOE_HEDGE_STACK_SIZE, and gives
 * no bytes until the service has read its store and written the count. That is one write of 11
 * bytes at each start. Flashing an image of the partition again resets the count.
 */
extern const struct ioe_rng ioe_system_rng;

#ifdef CONFIG_IOE_SERVICE

/** The stack that a call needs beside its caller's own, without CONFIG_IOE_SERVICE_WORKERS. */
#ifdef CONFIG_IOE_CLS_HANDSHAKE
#define IOE_SERVICE_STACK_SIZE (IOE_CLS_HANDSHAKE_STACK_SIZE + CONFIG_IOE_SERVICE_STACK_RESERVE)
#else
#define IOE_SERVICE_STACK_SIZE (IOE_CLS_STACK_SIZE + CONFIG_IOE_SERVICE_STACK_RESERVE)
#endif

/** The service, for the typed calls and for a node. Each such call waits without limit. */
extern const struct ioe_service ioe_system_service;

/**
 * Is told the end of a request. It runs on a worker thread, with 1 KB of stack, and must not wait
 * for the service.
 *
 * @param result The operation's result.
 * @param reply Its reply, which holds until the callback returns.
 * @param context What was given to ioe_submit_with_callback().
 */
typedef void (*ioe_callback)(int result, const struct ioe_reply *reply, void *context);

/** What one operation has cost since the start. */
struct ioe_statistics {
	/** How often it has run. */
	uint32_t calls;
	/** How often it has failed. */
	uint32_t failures;
	/**
	 * Its microseconds in all, each counted from when a worker took the request. Preemption
	 * therefore counts, and queueing does not.
	 */
	uint64_t total_us;
	/** The microseconds of its longest run. */
	uint32_t longest_us;
};

/**
 * Runs a request and waits for it.
 *
 * @param request What to do.
 * @param reply Receives the reply. It may be NULL if the operation has none.
 * @param timeout How long to wait in all.
 * @retval IOE_ERR_BUSY The queue stayed full for the whole timeout.
 * @retval IOE_ERR_TIMEOUT The request was cancelled, as by ioe_cancel().
 * @return Otherwise the operation's result.
 */
__syscall int ioe_call(const struct ioe_request *request, struct ioe_reply *reply,
		       k_timeout_t timeout);

/**
 * Queues a request, which holds its place until ioe_collect() or ioe_cancel() ends it.
 *
 * @param request What to do.
 * @param signal Is raised with the result, and may be NULL.
 * @return A positive ticket, or IOE_ERR_BUSY at once if the queue is full or the service is still
 *        reading its store after a start.
 */
__syscall int ioe_submit(const struct ioe_request *request, struct k_poll_signal *signal);

/**
 * Queues a request as ioe_submit() does, with a callback in place of ioe_collect(). It is for
 * kernel threads only.
 *
 * @param request What to do.
 * @param callback Is told the result.
 * @param context Is passed to the callback.
 * @return The same as ioe_submit().
 */
int ioe_submit_with_callback(const struct ioe_request *request, ioe_callback callback,
			     void *context);

/**
 * Waits for a submitted request, and ends it.
 *
 * @param ticket What ioe_submit() returned.
 * @param reply Receives the reply.
 * @param timeout How long to wait.
 * @retval IOE_ERR_TIMEOUT It is still pending.
 * @retval IOE_ERR_CANCELLED The ticket is not, or no longer, that of a request.
 * @retval IOE_ERR_BUFFER The reply is too short. The request can be collected again with a longer
 *        one.
 */
__syscall int ioe_collect(int ticket, struct ioe_reply *reply, k_timeout_t timeout);

/**
 * Ends a request with no signal or callback. One that is running stops before its next step, or has
 * its reply discarded: what it already did to the store or a channel stands.
 *
 * Loading a key is one step, a whole signcryption or pairing check is another, and an isogeny has
 * many.
 *
 * @param ticket What ioe_submit() returned.
 * @retval IOE_ERR_CANCELLED Too late: it has been collected, or its callback has begun.
 */
__syscall int ioe_cancel(int ticket);

/**
 * Tells what an operation has cost since the start.
 *
 * @param op The operation.
 * @param statistics Receives the figures.
 * @retval IOE_ERR_ARGUMENT There is no such operation.
 */
__syscall int ioe_statistics_get(enum ioe_op op, struct ioe_statistics *statistics);

/**
 * Gives random bytes. It is the `fill` of ioe_system_rng.
 *
 * @param context Is not used.
 * @param out Receives the bytes.
 * @param len How many to give.
 */
__syscall int ioe_system_rng_fill(void *context, uint8_t *out, size_t len);

#ifdef CONFIG_USERSPACE
/**
 * Lets a user thread use whatever a handle holds. Only a kernel thread may call it. A user thread's
 * request needs a grant for each handle that it names, and otherwise gives IOE_ERR_DENIED.
 *
 * @param key The handle.
 * @param thread The user thread.
 */
int ioe_key_grant(ioe_handle key, struct k_thread *thread);

/**
 * Takes a grant back. Only a kernel thread may call it.
 *
 * @param key The handle.
 * @param thread The user thread.
 */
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
