/* SPDX-License-Identifier: Apache-2.0 */

/* The parts of a signature that Yeh et al. time one by one, and their hashes and cipher. */

#include <string.h>

#include "arch/bytes.h"
#include "backends/curve/curve.h"
#include "backends/symmetric/sha3.h"
#include "backends/symmetric/symmetric.h"
#include "board.h"
#include "fixture.h"
#include "measure.h"

static const uint8_t zeros[5760 / 8];

struct input {
	const char *op;
	size_t len;
	/* How the digest starts, by OpenSSL. */
	uint32_t known;
};

static const struct input hashed[] = {
	{"yeh.sha3_512.bits_288", 288 / 8, 0xffe048ff},
	{"yeh.sha3_512.bits_480", 480 / 8, 0x51118106},
	{"yeh.sha3_512.bits_576", 576 / 8, 0xf8d76fdd},
	{"yeh.sha3_512.bits_1152", 1152 / 8, 0x07625da1},
	{"yeh.sha3_512.bits_1408", 1408 / 8, 0x4a68112b},
	{"yeh.sha3_512.bits_1728", 1728 / 8, 0xecc916ae},
	{"yeh.sha3_512.bits_1792", 1792 / 8, 0xff1455e8},
	{"yeh.sha3_512.bits_2304", 2304 / 8, 0xc8fed66a},
	{"yeh.sha3_512.bits_2880", 2880 / 8, 0x577b643c},
	{"yeh.sha3_512.bits_3456", 3456 / 8, 0xb8950af2},
	{"yeh.sha3_512.bits_4032", 4032 / 8, 0x2ae1be05},
	{"yeh.sha3_512.bits_4608", 4608 / 8, 0xfcd07431},
	{"yeh.sha3_512.bits_5184", 5184 / 8, 0x21a3f1af},
	{"yeh.sha3_512.bits_5760", 5760 / 8, 0x49784ab3},
};

static int hash(void *context)
{
	const struct input *input = context;
	uint8_t digest[IOE_SHA3_512_SIZE];
	struct ioe_sha3 state;

	ioe_sha3_start(&state);
	ioe_sha3_update(&state, zeros, input->len);
	ioe_sha3_finish(&state, digest);
	return ioe_get_be32(digest) != input->known;
}

static const struct ioe_aead_key key;
static uint8_t sealed[256 + IOE_AEAD_TAG_SIZE];

static int seal(void *len)
{
	return ioe_gcm_seal(&key, sealed, NULL, 0, zeros, *(size_t *)len);
}

static void measure_cipher(const char *op, size_t len)
{
	uint8_t opened[256] = {1};

	measure_row(op, seal, &len);
	board_require(ioe_gcm_open(&key, opened, NULL, 0, sealed, len) == 0 &&
			      memcmp(opened, zeros, len) == 0,
		      op);
}

static struct {
	const struct ioe_curve *curve;
	struct ioe_scalar s, x, h, d, t, k, tau;
	struct ioe_point M, PK, T;
} f;

static int commit(void *unused)
{
	(void)unused;
	return f.curve->mul_base(&f.T, &f.t);
}

static int respond(void *unused)
{
	(void)unused;
	ioe_scalar_add_product(f.curve->order, &f.tau, &f.t, &f.k, &f.d);
	return 0;
}

/* T = tau G - k PK - kh M, which also checks the two steps before it. */
static int check_equation(void *unused)
{
	const size_t size = ioe_coordinate_size(f.curve);
	struct ioe_scalar minus_k, minus_kh;
	const struct ioe_term terms[] = {{&minus_k, &f.PK}, {&minus_kh, &f.M}};
	struct ioe_point sum;

	(void)unused;
	ioe_scalar_negate(f.curve->order, &minus_k, &f.k);
	ioe_scalar_mul(f.curve->order, &minus_kh, &minus_k, &f.h);
	return f.curve->sum_public(&sum, &f.tau, terms, 2) != 0 ||
	       memcmp(sum.x, f.T.x, size) != 0 || memcmp(sum.y, f.T.y, size) != 0;
}

static void prepare(const struct ioe_curve *curve)
{
	struct ioe_scalar *const drawn[] = {&f.s, &f.x, &f.h, &f.t, &f.k};
	uint8_t wide[2 * IOE_SCALAR_MAX_SIZE];
	uint32_t seed = 1;

	f.curve = curve;
	for (size_t i = 0; i < sizeof(drawn) / sizeof(struct ioe_scalar *); i++) {
		(void)fixture_fill(&seed, wide, sizeof(wide));
		ioe_scalar_from_wide(curve->order, drawn[i], wide);
	}
	ioe_scalar_add_product(curve->order, &f.d, &f.x, &f.h, &f.s);
	board_require(curve->mul_base(&f.M, &f.s) == 0 && curve->mul_base(&f.PK, &f.x) == 0,
		      "keys");
}

int main(void)
{
	for (size_t i = 0; i < sizeof(hashed) / sizeof(hashed[0]); i++) {
		measure_row(hashed[i].op, hash, (void *)&hashed[i]);
	}
	measure_cipher("yeh.aes128_gcm.bytes_32", 32);
	measure_cipher("yeh.aes128_gcm.bytes_64", 64);
	measure_cipher("yeh.aes128_gcm.bytes_128", 128);
	measure_cipher("yeh.aes128_gcm.bytes_256", 256);

	prepare(&ioe_curve_p192);
	measure_row("yeh.p192.commit", commit, NULL);
	measure_row("yeh.p192.respond", respond, NULL);
	measure_row("yeh.p192.equation", check_equation, NULL);
	prepare(&ioe_curve_p384);
	measure_row("yeh.p384.commit", commit, NULL);
	measure_row("yeh.p384.respond", respond, NULL);
	measure_row("yeh.p384.equation", check_equation, NULL);
	return 0;
}
