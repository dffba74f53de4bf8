/* SPDX-License-Identifier: Apache-2.0 */

#define CURVE          ioe_curve_p160
#define CONSTANT(name) ioe_p160_##name
#define FIELD_BITS     160U
#define ORDER_BITS     161U

#include "backends/curve/native/curve.inc"
