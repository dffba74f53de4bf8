/* SPDX-License-Identifier: Apache-2.0 */

/* As in our rows, keys were checked when loaded, and each call decodes and checks its signature. */

#include <stdlib.h>
#include <string.h>

#include <blst.h>

#include "bench.h"

static const char tag[] = "BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_";
static blst_p2_affine keys[BATCH];
static blst_pairing *product;

static bool verify_first(const uint8_t *encoded, size_t count)
{
	blst_p1_affine signature;

	if (blst_p1_uncompress(&signature, encoded) != BLST_SUCCESS) {
		return false;
	}
	blst_pairing_init(product, true, (const uint8_t *)tag, strlen(tag));
	for (size_t i = 0; i < count; i++) {
		if (blst_pairing_chk_n_aggr_pk_in_g2(
			    product, &keys[i], false, i == 0 ? &signature : NULL, true, messages[i],
			    sizeof(messages[i]), NULL, 0) != BLST_SUCCESS) {
			return false;
		}
	}
	blst_pairing_commit(product);
	return blst_pairing_finalverify(product, NULL);
}

static bool verify(void)
{
	return verify_first(bls_signatures[0], 1);
}

static bool verify_aggregate(void)
{
	return verify_first(bls_aggregate, BATCH);
}

static bool pair(void)
{
	blst_fp12 value;

	blst_miller_loop(&value, blst_p2_affine_generator(), blst_p1_affine_generator());
	blst_final_exp(&value, &value);
	return !blst_fp12_is_one(&value);
}

void measure_blst(void)
{
	product = malloc(blst_pairing_sizeof());
	require(product != NULL, "memory for blst");
	for (size_t i = 0; i < BATCH; i++) {
		require(blst_p2_uncompress(&keys[i], bls_public_keys[i]) == BLST_SUCCESS &&
				blst_p2_affine_in_g2(&keys[i]),
			"blst takes our public key");
	}
	time_verification("bls.verify", "blst", verify, 1);
	time_verification("bls.verify_aggregate_64", "blst", verify_aggregate, BATCH);
	time_row("pairing.pair", "blst", pair, 1);
	free(product);
}
