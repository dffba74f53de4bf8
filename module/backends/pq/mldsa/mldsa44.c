/* SPDX-License-Identifier: Apache-2.0 */

#define MLD_CONFIG_PARAMETER_SET 44
#define SIGNATURE                ioe_mldsa44
#define KEYGEN_STACK             13120
#define SIGN_STACK               14656
#define VERIFY_STACK             11008

#include "mldsa.inc"
