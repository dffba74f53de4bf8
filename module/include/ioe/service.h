/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * What the library takes from Zephyr. Not part of a standalone build.
 */

#ifndef IOE_SERVICE_H_
#define IOE_SERVICE_H_

#include <ioe/keys.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Zephyr's secure generator, sys_csrand_get(). It may block, so not for interrupt handlers. */
extern const struct ioe_rng ioe_system_rng;

#ifdef __cplusplus
}
#endif

#endif /* IOE_SERVICE_H_ */
