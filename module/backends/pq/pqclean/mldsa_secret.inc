/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Takes the place of the parts of PQClean's ML-DSA that branch on secrets. What they still show is
 * what the scheme is designed to show: which random nibbles and which attempts are rejected, and
 * each attempt's challenge.
 */

/* All ones if a > b, for values within 2^30. */
static uint32_t mask_if_greater(int32_t a, int32_t b)
{
	return ioe_mask32((uint32_t)(b - a) >> 31);
}

static uint32_t mask_if_beyond(int32_t a, int32_t bound)
{
	return mask_if_greater(a, bound) | mask_if_greater(-bound, a);
}

/* FIPS 204's RejBoundedPoly. */
void PQCLEAN(poly_uniform_eta)(poly *a, const uint8_t seed[CRHBYTES], uint16_t nonce)
{
	const uint8_t index[] = {(uint8_t)nonce, (uint8_t)(nonce >> 8)};
	struct ioe_keccak sponge;
	uint8_t byte = 0;

	ioe_keccak_start(&sponge, IOE_SHAKE256_RATE);
	ioe_keccak_absorb(&sponge, seed, CRHBYTES);
	ioe_keccak_absorb(&sponge, index, sizeof(index));
	ioe_keccak_pad(&sponge, IOE_SHAKE_SUFFIX);
	for (size_t found = 0, nibbles = 0; found < N; nibbles++, byte >>= 4) {
		if (nibbles % 2 == 0) {
			ioe_keccak_squeeze(&sponge, &byte, 1);
		}

		const int32_t b = byte & 15;

		if (ioe_reveal(mask_if_greater(ETA == 2 ? 15 : 9, b))) {
			/* 13 / 64 is near enough to a fifth. */
			a->coeffs[found++] = ETA - (ETA == 2 ? b - 5 * (13 * b >> 6) : b);
		}
	}
}

__typeof__(PQCLEAN(poly_challenge)) STOCK_CHALLENGE;

void PQCLEAN(poly_challenge)(poly *c, const uint8_t seed[CTILDEBYTES])
{
	ioe_declassify(seed, CTILDEBYTES);
	STOCK_CHALLENGE(c, seed);
}

static int reaches(const poly *polys, size_t count, int32_t bound)
{
	uint32_t found = 0;

	for (size_t i = 0; i < count; i++) {
		for (size_t j = 0; j < N; j++) {
			found |= mask_if_beyond(polys[i].coeffs[j], bound - 1);
		}
	}
	return ioe_reveal(found);
}

int PQCLEAN(polyvecl_chknorm)(const polyvecl *v, int32_t B)
{
	return reaches(v->vec, L, B);
}

int PQCLEAN(polyveck_chknorm)(const polyveck *v, int32_t B)
{
	return reaches(v->vec, K, B);
}

/* Its one caller only compares the count with OMEGA, and signs with the hints if they are few. */
unsigned int PQCLEAN(polyveck_make_hint)(polyveck *h, const polyveck *v0, const polyveck *v1)
{
	int32_t count = 0;

	for (size_t i = 0; i < K; i++) {
		for (size_t j = 0; j < N; j++) {
			const int32_t a0 = v0->vec[i].coeffs[j];
			const uint32_t at_the_edge = mask_if_greater(1 - GAMMA2, a0) &
						     mask_if_greater(v1->vec[i].coeffs[j], 0);

			h->vec[i].coeffs[j] =
				(int32_t)((mask_if_beyond(a0, GAMMA2) | at_the_edge) & 1);
			count += h->vec[i].coeffs[j];
		}
	}
	if (ioe_reveal(mask_if_greater(count, OMEGA))) {
		return OMEGA + 1;
	}
	ioe_declassify(h, sizeof(*h));
	return 0;
}
