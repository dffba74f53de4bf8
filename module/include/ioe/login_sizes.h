/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * Buffer and stack sizes that suffice for every login suite in this build. They follow from its
 * Kconfig options. Names that end in an underscore are not part of the API.
 */

#ifndef IOE_LOGIN_SIZES_H_
#define IOE_LOGIN_SIZES_H_

#include <ioe/keys.h>

/* NOLINTNEXTLINE(bugprone-branch-clone): both are 0 for schemes that are off. */
#define IOE_LARGER_(a, b)     ((a) > (b) ? (a) : (b))
#define IOE_LARGEST_(a, b, c) IOE_LARGER_(a, IOE_LARGER_(b, c))

#if defined(CONFIG_IOE_PQID_MLDSA65)
#define IOE_PQ_PUBLIC_ 1952
#define IOE_PQ_SECRET_ 4032
#define IOE_PQ_SIGNED_ 3309
#elif defined(CONFIG_IOE_PQID_MLDSA44)
#define IOE_PQ_PUBLIC_ 1312
#define IOE_PQ_SECRET_ 2560
#define IOE_PQ_SIGNED_ 2420
#elif defined(CONFIG_IOE_PQID_FALCON512)
#define IOE_PQ_PUBLIC_ 897
#define IOE_PQ_SECRET_ 1281
#define IOE_PQ_SIGNED_ 666
#else
#define IOE_PQ_PUBLIC_ 32
#define IOE_PQ_SECRET_ 64
#define IOE_PQ_SIGNED_ 0
#endif

#ifdef CONFIG_IOE_PQID_SPHINCS128S
#define IOE_PQ_SIGNATURE_ 7856
#else
#define IOE_PQ_SIGNATURE_ IOE_PQ_SIGNED_
#endif

/* The stack of the deepest call but a provider's answer, and that call's without its hello. */
#if defined(CONFIG_IOE_PQID_FALCON512)
#define IOE_PQ_STACK_ 52224
#elif defined(CONFIG_IOE_PQID_MLDSA65)
#define IOE_PQ_STACK_ 23552
#else
#define IOE_PQ_STACK_ 19456
#endif
#ifdef CONFIG_IOE_PQID_MLDSA65
#define IOE_PQ_ANSWER_STACK_ 16384
#else
#define IOE_PQ_ANSWER_STACK_ 15360
#endif

/* A public key, which no ciphertext exceeds, and a secret key. */
#ifdef CONFIG_IOE_PQID_MLKEM768
#define IOE_KEM_PUBLIC_ 1184
#define IOE_KEM_SECRET_ 2400
#else
#define IOE_KEM_PUBLIC_ 800
#define IOE_KEM_SECRET_ 1632
#endif

/* An element of Fp2. */
#if defined(CONFIG_IOE_LPQS_P1533)
#define IOE_LPQS_ELEMENT_ 384
#elif defined(CONFIG_IOE_LPQS_P1019)
#define IOE_LPQS_ELEMENT_ 256
#elif defined(CONFIG_IOE_LPQS_P751)
#define IOE_LPQS_ELEMENT_ 188
#else
#define IOE_LPQS_ELEMENT_ 126
#endif

/** Longest message in a hello. */
#define IOE_LOGIN_MESSAGE_MAX       256
/** The size of a login's last message. */
#define IOE_LOGIN_CONFIRMATION_SIZE 19
/** The most slots in a provider's cache. */
#define IOE_LOGIN_SLOTS_MAX         65535U

/** The longest signature, with the credential in it. */
#define IOE_PQID_SIGNATURE_MAX_SIZE                                                                \
	(7 + IOE_IDENTITY_MAX_SIZE + IOE_PQ_PUBLIC_ + 2 * IOE_PQ_SIGNATURE_)

/**
 * @name Stack that any call of a scheme needs on a Cortex-M, apart from the generator's
 * @{
 */
/* A provider holds a decrypted hello, which is a signature and a message. */
#define IOE_PQID_STACK_SIZE                                                                        \
	IOE_LARGER_(IOE_PQ_STACK_,                                                                 \
		    (IOE_PQ_ANSWER_STACK_ + IOE_PQID_SIGNATURE_MAX_SIZE + IOE_LOGIN_MESSAGE_MAX) / \
			    8 * 8)
#define IOE_CID_STACK_SIZE  8192
#define IOE_LPQS_STACK_SIZE (128 * IOE_LPQS_ELEMENT_)
/** @} */

#ifdef CONFIG_IOE_PQID
#define IOE_PQID_(size) (size)
#else
#define IOE_PQID_(size) 0
#endif
#ifdef CONFIG_IOE_CID
#define IOE_CID_(size) (size)
#else
#define IOE_CID_(size) 0
#endif
#ifdef CONFIG_IOE_LPQS
#define IOE_LPQS_(size) (size)
#else
#define IOE_LPQS_(size) 0
#endif

/** The longest key, request or response. */
#define IOE_LOGIN_RECORD_MAX_SIZE                                                                  \
	(71 + IOE_IDENTITY_MAX_SIZE +                                                              \
	 IOE_LARGEST_(IOE_PQID_(IOE_PQ_PUBLIC_ + IOE_LARGER_(IOE_PQ_SECRET_ + IOE_PQ_SIGNATURE_,   \
							     IOE_KEM_PUBLIC_ + IOE_KEM_SECRET_)),  \
		      IOE_CID_(192), IOE_LPQS_(9 * IOE_LPQS_ELEMENT_ + 128)))

/** The longest hello. */
#define IOE_LOGIN_HELLO_MAX_SIZE                                                                   \
	(8 + IOE_IDENTITY_MAX_SIZE + IOE_LOGIN_MESSAGE_MAX +                                       \
	 IOE_LARGEST_(                                                                             \
		 IOE_PQID_(2 * IOE_KEM_PUBLIC_ + IOE_PQ_PUBLIC_ + 2 * IOE_PQ_SIGNATURE_ + 16),     \
		 IOE_CID_(176),                                                                    \
		 IOE_LPQS_(2 * (CONFIG_IOE_LPQS_ROUNDS + 1) * IOE_LPQS_ELEMENT_ + 97)))

/** The longest answer. */
#define IOE_LOGIN_ANSWER_MAX_SIZE                                                                  \
	(19 + IOE_LARGEST_(IOE_PQID_(IOE_KEM_PUBLIC_), IOE_CID_(64),                               \
			   IOE_LPQS_(IOE_LPQS_ELEMENT_ + 16)))

/** The stack that suffices for every login scheme in this build. */
#define IOE_LOGIN_STACK_SIZE                                                                       \
	IOE_LARGEST_(IOE_PQID_(IOE_PQID_STACK_SIZE), IOE_CID_(IOE_CID_STACK_SIZE),                 \
		     IOE_LPQS_(IOE_LPQS_STACK_SIZE))

#endif /* IOE_LOGIN_SIZES_H_ */
