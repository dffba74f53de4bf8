/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * What all schemes share: identities, randomness and wiping.
 *
 * Conventions of the whole API:
 * - Whatever is stored or sent is a byte string (docs/formats.md). A `*_load()` call checks
 *   such bytes once and fills a working object. Never store a working object.
 * - An output whose size varies has a `size_t *` after it: the buffer's size on entry, the
 *   length written on success. Set it again before each call.
 * - A call that fails releases no plaintext and changes no key or working object, except that
 *   a policy remembers a revocation or bulletin that it had no room for, and where noted.
 * - With the default backends there is no global state, and threads may share any object that
 *   a call takes as `const`.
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
/** Longest name, in bytes. */
#define IOE_NAME_MAX                  64
/* The contents of a working object: so many words, or on an AVR so many bytes. */
#define IOE_OPAQUE_(words, avr_bytes) uint64_t opaque[words]
#endif

/** Longest encoded identity. */
#define IOE_IDENTITY_MAX_SIZE (13 + IOE_NAME_MAX)
/** Longest associated data. It is authenticated, but neither encrypted nor sent. */
#define IOE_AD_MAX            32768U
/** Most items in one batch. */
#define IOE_BATCH_MAX         65535U

/** Heap that the Mbed TLS and PSA backends need. The default ones need none. */
#ifdef CONFIG_IOE_CLS_P384
#define IOE_MBEDTLS_HEAP_SIZE 12288
#else
#define IOE_MBEDTLS_HEAP_SIZE 8192
#endif

/** What a build with CONFIG_IOE_INSECURE_RESEARCH prints when it starts. */
#define IOE_RESEARCH_WARNING                                                                       \
	"WARNING: this build of ioe-crypto has insecure schemes, for research only."

/** Who a device is, as its authority states it. Keys are bound to every field. */
struct ioe_identity {
	/** Any bytes, compared exactly. Not NUL-terminated. */
	uint8_t name[IOE_NAME_MAX];
	/** 1 to IOE_NAME_MAX. */
	uint8_t name_len;
	/** Tells successive enrolments of one name apart. */
	uint32_t generation;
	/** Bits whose meaning the application defines. */
	uint32_t rights;
	/** Unix time at which the identity lapses, or 0 for never. */
	uint32_t expires;
};

/** A cryptographically secure random generator. */
struct ioe_rng {
	/** Fills all of `out` and returns 0, or returns anything else on failure. */
	int (*fill)(void *context, uint8_t *out, size_t len);
	void *context;
};

/** Lets a call that takes seconds be paused or ended. */
struct ioe_progress {
	/** Runs between its steps. Any result but 0 ends the call with IOE_ERR_CANCELLED. */
	int (*step)(void *context);
	void *context;
};

/** Sets the name from a C string of 1 to IOE_NAME_MAX bytes, and the other fields to 0. */
int ioe_identity_init(struct ioe_identity *identity, const char *name);

/** Zeroes a secret in a way that the compiler cannot remove. */
void ioe_wipe(void *secret, size_t len);

#ifdef __cplusplus
}
#endif

#endif /* IOE_KEYS_H_ */
