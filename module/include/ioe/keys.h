/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * What all schemes share: identities, random generators and the wiping of secrets.
 *
 * These conventions hold for the whole API:
 * - Arguments come in the order context, outputs, inputs, and each length follows its pointer.
 * - Whatever is stored or sent is a byte string (docs/formats.md). A `*_load()` call checks such
 *   bytes once and fills a working object. Never store a working object.
 * - An output whose size varies has a `size_t *` after it, which holds the buffer's size on entry
 *   and the length written on success. Set it again before each call.
 * - A call returns 0 or an error of error.h, unless its comment says otherwise.
 * - A call that fails releases no plaintext and changes no key or working object, unless its
 *   comment says so. A policy, though, remembers a revocation or bulletin that it had no room for.
 * - Memory that is *lent* to an object stays yours, and must last for as long as that object.
 * - With the default backends there is no global state, and threads may share any object that a
 *   call takes as `const`.
 */

#ifndef IOE_KEYS_H_
#define IOE_KEYS_H_

#include <stddef.h>
#include <stdint.h>

#include <ioe/error.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifndef __AVR__
/** The longest name of a device, in bytes. An AVR's build chooses its own. */
#define IOE_NAME_MAX                  64
/* The contents of a working object: so many words, or on an AVR so many bytes. */
#define IOE_OPAQUE_(words, avr_bytes) uint64_t opaque[words]
#endif

/** The most bytes that an identity takes inside a key or a message. */
#define IOE_IDENTITY_MAX_SIZE (13 + IOE_NAME_MAX)
/**
 * The most bytes of associated data, which binds a message to its context, such as a topic. It is
 * authenticated but not sent, so both sides must supply the same bytes.
 */
#define IOE_AD_MAX            32768U
/** Most items in one batch. */
#define IOE_BATCH_MAX         65535U

/**
 * The heap that the Mbed TLS and PSA backends need: 8 KB, or 12 KB with P-384. The default backends
 * need none.
 */
#ifdef CONFIG_IOE_CLS_P384
#define IOE_MBEDTLS_HEAP_SIZE 12288
#else
#define IOE_MBEDTLS_HEAP_SIZE 8192
#endif

/** What a build with CONFIG_IOE_INSECURE_RESEARCH prints when it starts. */
#define IOE_RESEARCH_WARNING                                                                       \
	"WARNING: this build of ioe-crypto has insecure schemes, for research only."

/** Who a device is, as its authority states it. A key is bound to every field. */
struct ioe_identity {
	/** The device's name: any bytes, compared exactly. It does not end with a NUL. */
	uint8_t name[IOE_NAME_MAX];
	/** The name's length, from 1 to IOE_NAME_MAX. */
	uint8_t name_len;
	/** Tells a device from its replacement of the same name, which has a higher one. */
	uint32_t generation;
	/** Bits whose meaning the application defines. The schemes do not interpret them. */
	uint32_t rights;
	/** The Unix time at which the identity lapses, or 0 for never. */
	uint32_t expires;
};

/** A cryptographically secure random generator. In Zephyr, use ioe_system_rng. */
struct ioe_rng {
	/** Fills all of `out` and returns 0, or returns anything else on failure. */
	int (*fill)(void *context, uint8_t *out, size_t len);
	/** Is passed to `fill`. */
	void *context;
};

/** Lets you yield, feed a watchdog or give up during a call that takes seconds. */
struct ioe_progress {
	/** Runs between the call's steps. Any result but 0 ends the call with IOE_ERR_CANCELLED. */
	int (*step)(void *context);
	/** Is passed to `step`. */
	void *context;
};

/**
 * Fills in an identity with a name, and sets its other fields to 0.
 *
 * @param identity Receives the identity.
 * @param name A C string of 1 to IOE_NAME_MAX bytes.
 */
int ioe_identity_init(struct ioe_identity *identity, const char *name);

/**
 * Zeroes a secret in a way that the compiler cannot remove.
 *
 * @param secret The memory to clear.
 * @param len Its size in bytes.
 */
void ioe_wipe(void *secret, size_t len);

#ifdef __cplusplus
}
#endif

#endif /* IOE_KEYS_H_ */
