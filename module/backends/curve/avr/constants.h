/* SPDX-License-Identifier: Apache-2.0 */

/* The build's one curve, as tools/generate/avr/constants.py defines it. */

#ifndef IOE_BACKENDS_CURVE_AVR_CONSTANTS_H_
#define IOE_BACKENDS_CURVE_AVR_CONSTANTS_H_

#include <avr/pgmspace.h>

#include "backends/curve/curve.h"

#if defined(CONFIG_IOE_CLS_P160)
#define CURVE        ioe_curve_p160
#define FIELD        ioe_p160_field
#define ORDER        ioe_p160_order
#define ELEMENT_SIZE 20U
#define ORDER_BITS   161U
#define COMB_TEETH   6U
#elif defined(CONFIG_IOE_CLS_P192)
#define CURVE        ioe_curve_p192
#define FIELD        ioe_p192_field
#define ORDER        ioe_p192_order
#define ELEMENT_SIZE 24U
#define ORDER_BITS   192U
#define COMB_TEETH   5U
#else
#define CURVE        ioe_curve_p256
#define FIELD        ioe_p256_field
#define ORDER        ioe_p256_order
#define ELEMENT_SIZE 32U
#define ORDER_BITS   256U
#define COMB_TEETH   6U
#endif

#define COMB_SPACING ((ORDER_BITS + COMB_TEETH - 1) / COMB_TEETH)
#define COMB_ENTRIES ((uint8_t)(1U << (COMB_TEETH - 1)))

/* Below p, and not in Montgomery form. */
typedef ioe_limb element[ELEMENT_SIZE];

struct affine {
	element x, y;
};

/* Part of an exponent, from its top. A run with no ones ends the list. */
struct bit_run {
	uint8_t ones;
	uint8_t zeros;
};

extern const element ioe_curve_b PROGMEM;
/* (p - 3) / 4 */
extern const struct bit_run ioe_curve_exponent[] PROGMEM;
extern const struct affine ioe_curve_comb[COMB_ENTRIES] PROGMEM;

#endif /* IOE_BACKENDS_CURVE_AVR_CONSTANTS_H_ */
