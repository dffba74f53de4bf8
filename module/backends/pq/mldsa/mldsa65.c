/* SPDX-License-Identifier: Apache-2.0 */

#define MLD_CONFIG_PARAMETER_SET 65
#define SIGNATURE                ioe_mldsa65
#define KEYGEN_STACK             16192
#define SIGN_STACK               18816
#define VERIFY_STACK             12032

#include "mldsa.inc"
