/* SPDX-License-Identifier: Apache-2.0 */

/*
 * FIPS 203's K-PKE.Encrypt, on mlkem-native's arithmetic. The library's own holds the whole matrix
 * and every error at once, which a provider has no room for beside a hello. This holds one row.
 */

struct encryption {
	const uint8_t *coins;
	uint8_t samples_drawn;
	mlk_polyvec y, row;
	mlk_polyvec_mulcache y_cache;
	mlk_poly sum;
};

static void sample_noise(struct encryption *state, mlk_poly *out, bool is_error)
{
	uint8_t input[MLKEM_SYMBYTES + 1];
	uint8_t bits[MLKEM_ETA1 * MLKEM_N / 4];

	memcpy(input, state->coins, MLKEM_SYMBYTES);
	input[MLKEM_SYMBYTES] = state->samples_drawn++;
	if (is_error) {
		mlk_prf_eta2(bits, input);
		mlk_poly_cbd2(out, bits);
	} else {
		mlk_prf_eta1(bits, input);
		mlk_poly_cbd_eta1(out, bits);
	}
	mlk_zeroize(input, sizeof(input));
	mlk_zeroize(bits, sizeof(bits));
}

/* sum = row * y + the next error, which overwrites the row. */
static void multiply_row(struct encryption *state)
{
	mlk_poly *error = &state->row.vec[0];

	mlk_polyvec_basemul_acc_montgomery_cached(&state->sum, &state->row, &state->y,
						  &state->y_cache);
	mlk_poly_invntt_tomont(&state->sum);
	sample_noise(state, error, true);
	mlk_poly_add(&state->sum, error);
}

__attribute__((noinline)) static int encrypt_by_rows(uint8_t *ciphertext, const uint8_t *message,
						     const uint8_t *public_key,
						     const uint8_t *coins)
{
	struct encryption state;
	uint8_t entry[MLKEM_SYMBYTES + 2];

	state.coins = coins;
	state.samples_drawn = 0;
	for (size_t i = 0; i < MLKEM_K; i++) {
		sample_noise(&state, &state.y.vec[i], false);
	}
	mlk_polyvec_ntt(&state.y);
	mlk_polyvec_mulcache_compute(&state.y_cache, &state.y);

	memcpy(entry, public_key + (size_t)MLKEM_POLYVECBYTES, MLKEM_SYMBYTES);
	for (uint8_t i = 0; i < MLKEM_K; i++) {
		for (uint8_t j = 0; j < MLKEM_K; j++) {
			entry[MLKEM_SYMBYTES] = i;
			entry[MLKEM_SYMBYTES + 1] = j;
			mlk_poly_rej_uniform(&state.row.vec[j], entry);
		}
		multiply_row(&state);
		mlk_poly_reduce(&state.sum);
		mlk_poly_compress_du(ciphertext, &state.sum);
		ciphertext += MLKEM_POLYCOMPRESSEDBYTES_DU;
	}

	mlk_polyvec_frombytes(&state.row, public_key);
	multiply_row(&state);
	mlk_poly_frommsg(&state.row.vec[0], message);
	mlk_poly_add(&state.sum, &state.row.vec[0]);
	mlk_poly_reduce(&state.sum);
	mlk_poly_compress_dv(ciphertext, &state.sum);
	mlk_zeroize(&state, sizeof(state));
	return 0;
}

#undef mlk_indcpa_enc
#define mlk_indcpa_enc(ciphertext, message, public_key, coins, context)                            \
	encrypt_by_rows(ciphertext, message, public_key, coins)
