/* SPDX-License-Identifier: Apache-2.0 */

/*
 * RELIC as this backend builds it. The build includes this before each of RELIC's own files.
 *
 * RELIC's context is a constant in flash, so it costs no RAM, start-up or lock. The only write
 * to it would be a thrown error, which validated inputs cannot cause: that traps instead.
 */

#ifndef IOE_BACKENDS_PAIRING_RELIC_PORT_H_
#define IOE_BACKENDS_PAIRING_RELIC_PORT_H_

/* The one symbol that RELIC's LABEL misses. */
#define bn_lshd_low ioe_relic_bn_lshd_low

#include <relic_core.h>

#include "arch/limb.h"

_Static_assert(sizeof(dig_t) == sizeof(ioe_limb), "RELIC and the kernels share their limbs");

extern const ctx_t ioe_relic_context;

#undef RLC_THROW
#define RLC_THROW(error) __builtin_trap();

#endif /* IOE_BACKENDS_PAIRING_RELIC_PORT_H_ */
