/* SPDX-License-Identifier: Apache-2.0 */

#define PQCLEAN_HEADER  "crypto_sign/ml-dsa-65/clean/sign.h"
#define SIGNATURE       ioe_mldsa65
#define PQCLEAN(name)   PQCLEAN_MLDSA65_CLEAN_##name
#define STOCK_CHALLENGE ioe_pqclean_mldsa65_stock_poly_challenge
#define KEYGEN_STACK    61056
#define SIGN_STACK      79872
#define VERIFY_STACK    57920

#include "mldsa.inc"
