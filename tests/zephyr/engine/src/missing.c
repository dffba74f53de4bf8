/* SPDX-License-Identifier: Apache-2.0 */

#include <zephyr/ztest.h>

#include <ioe/bls.h>

ZTEST(ioe_engine, test_a_missing_engine_is_an_error)
{
	static const uint8_t key[IOE_BLS_SECRET_KEY_SIZE] = {1};
	uint8_t made[IOE_BLS_PUBLIC_KEY_SIZE];

	zassert_equal(ioe_bls_public_key(made, key, sizeof(key)), IOE_ERR_BACKEND);
	zassert_equal(ioe_bls_sign(made, IOE_BLS_BASIC, key, sizeof(key), key, 1), IOE_ERR_BACKEND);
}

ZTEST_SUITE(ioe_engine, NULL, NULL, NULL, NULL, NULL);
