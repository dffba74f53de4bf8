/* SPDX-License-Identifier: Apache-2.0 */

#define CURVE          ioe_curve_p192
#define CONSTANT(name) ioe_p192_##name
#define FIELD_BITS     192U
#define ORDER_BITS     192U

#include "backends/curve/native/curve.inc"
