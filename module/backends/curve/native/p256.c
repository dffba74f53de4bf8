/* SPDX-License-Identifier: Apache-2.0 */

#define CURVE          ioe_curve_p256
#define CONSTANT(name) ioe_p256_##name
#define FIELD_BITS     256U
#define ORDER_BITS     256U

#define field_add   ioe_p256_add
#define field_sub   ioe_p256_sub
#define field_mul   ioe_p256_mul
#define field_sqr   ioe_p256_sqr
#define field_halve ioe_p256_halve

#include "backends/curve/native/curve.inc"
