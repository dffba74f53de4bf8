/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * What only an AVR needs. It has no generator, so its random bytes are a hash of a secret seed and
 * a count of boots, both in EEPROM. docs/avr.md has the design and its limits.
 */

#ifndef IOE_AVR_H_
#define IOE_AVR_H_

#include <ioe/keys.h>

#ifdef __cplusplus
extern "C" {
#endif

#define IOE_AVR_SEED_SIZE   32
/** Bytes of EEPROM that hold the seed and the count. Nothing else may write them. */
#define IOE_AVR_EEPROM_SIZE 48

/** One boot's stream of bytes. It holds no secret, but never copy one, or its bytes repeat. */
struct ioe_avr_random {
	uint8_t opaque[10];
};

/**
 * Gives a new device its seed. Call ioe_avr_random_start() afterwards.
 *
 * @param eeprom An address in EEPROM.
 * @param seed   Secret, from a true generator, and for this device alone.
 * @retval IOE_ERR_EXISTS  The device has a seed that works.
 * @retval IOE_ERR_RANDOM  The seed is one byte repeated.
 * @retval IOE_ERR_STORAGE The EEPROM did not keep it.
 */
int ioe_avr_seed_install(void *eeprom, const uint8_t seed[IOE_AVR_SEED_SIZE]);

/**
 * Counts a boot, and only then lets `random` give bytes. Call it once after each reset: every call
 * wears the EEPROM, which is rated for 100,000.
 *
 * @retval IOE_ERR_NOT_FOUND There is no seed, or it or both copies of the count are damaged.
 * @retval IOE_ERR_STORAGE   The EEPROM did not keep the new count.
 * @retval IOE_ERR_EXHAUSTED The count is at its limit.
 */
int ioe_avr_random_start(struct ioe_avr_random *random, void *eeprom);

/** The `fill` of a `struct ioe_rng` whose context is a `struct ioe_avr_random`. */
int ioe_avr_random_fill(void *random, uint8_t *out, size_t len);

/**
 * Zeroes the RAM between the static data and the caller's frame. Call it after the calls that take
 * a secret, which on an AVR leave their arithmetic there. Not for a program with a heap or threads.
 */
void ioe_avr_clear_stack(void);

#ifdef __cplusplus
}
#endif

#endif /* IOE_AVR_H_ */
