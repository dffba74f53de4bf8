/* SPDX-License-Identifier: Apache-2.0 */

#define PQCLEAN_HEADER  "crypto_sign/ml-dsa-44/clean/sign.h"
#define SIGNATURE       ioe_mldsa44
#define PQCLEAN(name)   PQCLEAN_MLDSA44_CLEAN_##name
#define STOCK_CHALLENGE ioe_pqclean_mldsa44_stock_poly_challenge
#define KEYGEN_STACK    38528
#define SIGN_STACK      52224
#define VERIFY_STACK    36352

#include "mldsa.inc"
