/* SPDX-License-Identifier: Apache-2.0 */

#define CURVE          ioe_curve_p384
#define CONSTANT(name) ioe_p384_##name
#define FIELD_BITS     384U
#define ORDER_BITS     384U

#include "backends/curve/native/curve.inc"
