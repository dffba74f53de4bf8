/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * Random bytes that stay new and secret when the chip's generator repeats itself or can be guessed.
 * A *hedge* mixes that generator's bytes with a count of starts and with the device's secrets,
 * after RFC 8937.
 *
 * The service does this for ioe_system_rng. Without the service, give the library's calls
 * `&(struct ioe_rng){ioe_hedge_fill, &hedge}`. One thread at a time may use a hedge.
 */

#ifndef IOE_HEDGE_H_
#define IOE_HEDGE_H_

#include <ioe/keys.h>

#ifdef __cplusplus
extern "C" {
#endif

/**
 * The stack that these calls need on a Cortex-M, which is more with the PSA backend. The chip's
 * generator runs within it.
 */
#ifdef CONFIG_IOE_SYMMETRIC_PSA
#define IOE_HEDGE_STACK_SIZE 2560
#else
#define IOE_HEDGE_STACK_SIZE 1536
#endif

/** The state of a hedge. It is secret, so ioe_wipe() it when you are done. */
struct ioe_hedge {
	uint64_t opaque[8];
};

/**
 * Starts a hedge. Call it once after each start of the device.
 *
 * @param hedge Receives the state.
 * @param source The chip's generator. The struct is copied.
 * @param boots A number that no earlier start has used. Store it before this call.
 */
int ioe_hedge_init(struct ioe_hedge *hedge, const struct ioe_rng *source, uint32_t boots);

/**
 * Makes all later bytes depend on a secret of the device, such as each of its stored keys.
 *
 * @param hedge The hedge.
 * @param secret Bytes that nobody else knows.
 * @param secret_len Its length in bytes.
 */
int ioe_hedge_add_secret(struct ioe_hedge *hedge, const uint8_t *secret, size_t secret_len);

/**
 * Gives random bytes. It is the `fill` of a struct ioe_rng whose context is the hedge.
 *
 * @param hedge The struct ioe_hedge.
 * @param out Receives the bytes.
 * @param len How many to give.
 * @retval IOE_ERR_RANDOM The source failed, or gives one byte over and over.
 */
int ioe_hedge_fill(void *hedge, uint8_t *out, size_t len);

#ifdef __cplusplus
}
#endif

#endif /* IOE_HEDGE_H_ */
