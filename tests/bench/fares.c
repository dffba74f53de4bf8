/* SPDX-License-Identifier: Apache-2.0 */

/* The operations on BLS12-381 that Fares et al. time, and that no public call is made of alone. */

#include <string.h>

#include "backends/pairing/relic/group.h"
#include "backends/pairing/relic/pairing_steps.h"
#include "backends/pairing/relic/port.h"
#include "backends/symmetric/symmetric.h"
#include "board.h"
#include "fixture.h"
#include "measure.h"

static const uint8_t message[FIXTURE_MESSAGE_SIZE];
static struct ioe_scalar k;
static uint8_t k_bytes[IOE_PAIRING_SCALAR_SIZE];

static bool bit_of_k(size_t from_top)
{
	return (k_bytes[from_top / 8] >> (7 - from_top % 8) & 1) != 0;
}

/* The binary method branches on the scalar, so the library has none. It is here to be compared. */
#define DEFINE_ROWS(G, size)                                                                       \
	static struct ioe_##G G##_by_bits, G##_by_windows;                                         \
	static uint8_t G##_encoded[size];                                                          \
                                                                                                   \
	static int G##_binary(void *unused)                                                        \
	{                                                                                          \
		size_t at = 0;                                                                     \
                                                                                                   \
		(void)unused;                                                                      \
		while (!bit_of_k(at)) {                                                            \
			at++;                                                                      \
		}                                                                                  \
		G##_by_bits = ioe_##G##_generator;                                                 \
		while (++at < 8 * sizeof(k_bytes)) {                                               \
			ioe_##G##_double(&G##_by_bits, &G##_by_bits);                              \
			if (bit_of_k(at)) {                                                        \
				ioe_##G##_add(&G##_by_bits, &G##_by_bits, &ioe_##G##_generator);   \
			}                                                                          \
		}                                                                                  \
		return 0;                                                                          \
	}                                                                                          \
                                                                                                   \
	static int G##_window(void *unused)                                                        \
	{                                                                                          \
		(void)unused;                                                                      \
		ioe_##G##_mul(&G##_by_windows, &ioe_##G##_generator, &k);                          \
		return 0;                                                                          \
	}                                                                                          \
                                                                                                   \
	static int G##_encode(void *point)                                                         \
	{                                                                                          \
		ioe_##G##_encode(G##_encoded, point);                                              \
		return 0;                                                                          \
	}                                                                                          \
                                                                                                   \
	static void measure_##G(void)                                                              \
	{                                                                                          \
		uint8_t first[sizeof(G##_encoded)];                                                \
                                                                                                   \
		measure_row("fares." #G "_binary", G##_binary, NULL);                              \
		measure_row("fares." #G "_window", G##_window, NULL);                              \
		measure_row("fares." #G "_encode", G##_encode, &G##_by_bits);                      \
		memcpy(first, G##_encoded, sizeof(first));                                         \
		board_require(G##_encode(&G##_by_windows) == 0 &&                                  \
				      memcmp(first, G##_encoded, sizeof(first)) == 0,              \
			      "both methods give one point");                                      \
	}

DEFINE_ROWS(g1, IOE_G1_SIZE)
DEFINE_ROWS(g2, IOE_G2_SIZE)

static int hash_to_curve(void *point)
{
	return ioe_g1_hash(point, "BLS_SIG_BLS12381G1_XMD:SHA-256_SSWU_RO_NUL_", message,
			   sizeof(message));
}

static void measure_hash(void)
{
	uint8_t encoded[IOE_G1_SIZE];
	struct ioe_g1 point;

	measure_row("fares.hash_to_g1", hash_to_curve, &point);
	ioe_g1_encode(encoded, &point);
	board_require(ioe_g1_decode(&point, encoded) == 0, "the hash is in the subgroup");
}

static int final_exponentiation(void *value)
{
	ioe_final_exponentiation(value);
	return 0;
}

/* It takes the same time for any value, and sends every one to an element of norm 1. */
static void measure_final_exponentiation(void)
{
	struct ioe_gt value, conjugate;

	for (size_t i = 0; i < 6; i++) {
		memcpy(value.tower[i / 3][i % 3], g2_by_bits.x, sizeof(ioe_fp2));
		ioe_g2_double(&g2_by_bits, &g2_by_bits);
	}
	measure_row("fares.final_exponentiation", final_exponentiation, &value);
	fp12_inv_cyc(conjugate.tower, value.tower);
	fp12_mul(conjugate.tower, conjugate.tower, value.tower);
	board_require(fp12_cmp_dig(conjugate.tower, 1) == RLC_EQ && !fp6_is_zero(value.tower[1]),
		      "the power has norm 1");
}

static const struct ioe_aead_key key;

static int authenticate(void *tag)
{
	return ioe_gcm_seal(&key, tag, message, sizeof(message), message, 0);
}

static void measure_tag(void)
{
	uint8_t tag[IOE_AEAD_TAG_SIZE], nothing[1];

	measure_row("fares.gcm_tag", authenticate, tag);
	board_require(ioe_gcm_open(&key, nothing, message, sizeof(message), tag, 0) == 0,
		      "the tag");
}

int main(void)
{
	uint8_t wide[2 * IOE_PAIRING_SCALAR_SIZE];

	(void)fixture_fill(&(uint32_t){1}, wide, sizeof(wide));
	ioe_scalar_from_wide(&ioe_pairing_order, &k, wide);
	ioe_scalar_encode(&ioe_pairing_order, k_bytes, &k);
	measure_g1();
	measure_g2();
	measure_hash();
	measure_final_exponentiation();
	measure_tag();
	return 0;
}
