/* SPDX-License-Identifier: Apache-2.0 */

#define MLK_CONFIG_PARAMETER_SET 512
#define KEM                      ioe_mlkem512
#define KEYGEN_STACK             7552
#define ENCAPSULATE_STACK        4544
#define DECAPSULATE_STACK        5376

#include "mlkem.inc"
