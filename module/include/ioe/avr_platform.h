/* SPDX-License-Identifier: Apache-2.0 */

/* What the other headers define differently on an 8-bit AVR. They include this one themselves. */

#ifndef IOE_AVR_PLATFORM_H_
#define IOE_AVR_PLATFORM_H_

#include <errno.h>

/* With 2 KB of RAM, every size is that of the build's one suite and longest name. */
#define IOE_NAME_MAX CONFIG_IOE_AVR_NAME_MAX

#if defined(CONFIG_IOE_CLS_P160)
#define IOE_CLS_SCALAR_MAX_SIZE 21
#elif defined(CONFIG_IOE_CLS_P192)
#define IOE_CLS_SCALAR_MAX_SIZE 24
#elif defined(CONFIG_IOE_CLS_P256)
#define IOE_CLS_SCALAR_MAX_SIZE 32
#else
#error "Compile with the CONFIG_IOE_* definitions that the library was built with."
#endif

#define IOE_HANDSHAKE_MESSAGE_MAX_SIZE (35 + IOE_NAME_MAX + 4 * IOE_CLS_SCALAR_MAX_SIZE)

#define IOE_OPAQUE_(words, avr_bytes) uint8_t opaque[avr_bytes]

#define IOE_AVR_SIGNER_    (21 + IOE_NAME_MAX + 3 * IOE_CLS_SCALAR_MAX_SIZE)
#define IOE_AVR_VERIFIER_  (16 + 2 * IOE_CLS_SCALAR_MAX_SIZE)
#define IOE_AVR_PEER_      (3 * IOE_CLS_SCALAR_MAX_SIZE)
#define IOE_AVR_STREAM_    209
#define IOE_AVR_POLICY_    23
#define IOE_AVR_SESSION_   (95 + IOE_NAME_MAX + IOE_CLS_SCALAR_MAX_SIZE)
#define IOE_AVR_HANDSHAKE_ (221 + 2 * IOE_NAME_MAX + 6 * IOE_CLS_SCALAR_MAX_SIZE)

/* avr-libc gives these all one value, or none. They get Linux's. */
#undef EPERM
#define EPERM 1
#undef ENOENT
#define ENOENT 2
#undef ESRCH
#define ESRCH 3
#undef EIO
#define EIO 5
#undef ENXIO
#define ENXIO 6
#undef ENOEXEC
#define ENOEXEC 8
#undef ENOMEM
#define ENOMEM 12
#undef EACCES
#define EACCES 13
#undef EBUSY
#define EBUSY 16
#undef EEXIST
#define EEXIST 17
#undef ENODEV
#define ENODEV 19
#undef EINVAL
#define EINVAL 22
#undef ENOSPC
#define ENOSPC 28
#undef ESPIPE
#define ESPIPE 29
#undef EROFS
#define EROFS 30
#undef ENOLCK
#define ENOLCK 37
#undef ENOMSG
#define ENOMSG 42
#undef ENODATA
#define ENODATA 61
#undef ETIME
#define ETIME 62
#undef EPROTO
#define EPROTO 71
#undef EBADMSG
#define EBADMSG 74
#undef EOVERFLOW
#define EOVERFLOW 75
#undef EILSEQ
#define EILSEQ 84
#undef EMSGSIZE
#define EMSGSIZE 90
#undef EPROTOTYPE
#define EPROTOTYPE 91
#undef ENOTSUP
#define ENOTSUP 95
#undef ECONNABORTED
#define ECONNABORTED 103
#undef ENOBUFS
#define ENOBUFS 105
#undef EISCONN
#define EISCONN 106
#undef ENOTCONN
#define ENOTCONN 107
#undef ETIMEDOUT
#define ETIMEDOUT 110
#undef ECONNREFUSED
#define ECONNREFUSED 111
#undef EALREADY
#define EALREADY 114
#undef EINPROGRESS
#define EINPROGRESS 115
#undef ECANCELED
#define ECANCELED 125

#endif /* IOE_AVR_PLATFORM_H_ */
