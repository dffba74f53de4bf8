/* SPDX-License-Identifier: Apache-2.0 */

#define MLK_CONFIG_PARAMETER_SET 768
#define KEM                      ioe_mlkem768
#define KEYGEN_STACK             11712
#define ENCAPSULATE_STACK        5824
#define DECAPSULATE_STACK        6976

#include "mlkem.inc"
