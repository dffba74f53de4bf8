/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * What only an AVR needs: random bytes without a generator, and a way to clear the stack.
 * docs/avr.md shows it working, and says what is not protected.
 *
 * An AVR has all of cls.h, session.h and policy.h, except batches. It lacks ioe_strerror(), whose
 * text would fill the RAM, and a research build prints no warning. Every input must be in RAM. The
 * headers redefine the `errno` names that they use, because avr-libc gives most of them one value.
 *
 * The CMake target `ioe` gives your sources its flags for size, link-time optimisation among them,
 * and these options, which size the working objects:
 *
 * - `CONFIG_IOE_CLS_P256`, `_P192` or `_P160`: exactly one, and by default P-256. The other two
 *   need `CONFIG_IOE_INSECURE_RESEARCH`.
 * - `CONFIG_IOE_CLS_HANDSHAKE`: the key exchange, and sessions with AES-GCM. It is on by default,
 *   except on P-256, where it does not fit.
 * - `CONFIG_IOE_AVR_NAME_MAX`: the longest name, a peer's too. It is 64 by default, or 32 with the
 *   key exchange.
 */

#ifndef IOE_AVR_H_
#define IOE_AVR_H_

#include <ioe/keys.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Bytes of a seed. */
#define IOE_AVR_SEED_SIZE   32
/**
 * Bytes of EEPROM that hold the seed and the count of boots. Nothing else may write them.
 *
 * The first 32 are the SHA-256 of the 48 that were there and the seed that was given. Two slots of
 * 8 follow, each with the count and the first 4 bytes of that boot's block 0. Block i of a boot is
 * the SHA-256 of those 32 bytes, the count and i, with each number in 4 little-endian bytes. Random
 * bytes come from block 1 onwards.
 */
#define IOE_AVR_EEPROM_SIZE 48

/** One boot's stream of bytes. It holds no secret, but never copy one, or its bytes repeat. */
struct ioe_avr_random {
	uint8_t opaque[10];
};

/**
 * Gives a new device its seed. Call ioe_avr_random_start() afterwards.
 *
 * A seed is never part of an image: each device needs its own, and the Uno's stock bootloader
 * cannot write EEPROM. On an erased EEPROM, a seed that is given again repeats its random bytes.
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
 * It adds one to the higher count whose check holds. It writes that to the older slot, reads it
 * back, and does the same with the other. So no count is used twice, even after a power cut at any
 * write, or if one slot is damaged or rewound. It cannot detect that both were rewound, as by
 * restoring a copy of the EEPROM. A signing key stays safe even then, because a nonce also hashes
 * the key and the message. After damage to the seed or to both slots, install a new seed.
 *
 * @param random Becomes this boot's stream. After an error it gives no bytes.
 * @param eeprom The address that ioe_avr_seed_install() was given.
 * @retval IOE_ERR_NOT_FOUND There is no seed, or it or both copies of the count are damaged.
 * @retval IOE_ERR_STORAGE   The EEPROM did not keep the new count.
 * @retval IOE_ERR_EXHAUSTED The count is at its limit.
 */
int ioe_avr_random_start(struct ioe_avr_random *random, void *eeprom);

/**
 * Gives random bytes. It is the `fill` of a `struct ioe_rng`.
 *
 * @param random That generator's context: a `struct ioe_avr_random` that has been started.
 * @param out    Gets the bytes.
 * @param len    How many.
 */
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
