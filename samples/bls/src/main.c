/* SPDX-License-Identifier: Apache-2.0 */

/* Three sensors sign one alarm, a relay adds their signatures up, and a gateway checks the sum. */

#include <stdio.h>
#include <stdlib.h>

#include <ioe/bls.h>
#include <ioe/service.h>

#define SENSORS 3

static const uint8_t alarm[] = "smoke in room 12";

static void check(int result)
{
	if (result != 0) {
		printf("Failed: %s\n", ioe_strerror(result));
		abort();
	}
}

int main(void)
{
	static struct ioe_bls_peer peers[SENSORS];
	static struct ioe_bls_claim claims[SENSORS];
	static uint8_t signatures[SENSORS][IOE_BLS_SIGNATURE_SIZE];
	static uint8_t secret[IOE_BLS_SECRET_KEY_SIZE], public_key[IOE_BLS_PUBLIC_KEY_SIZE];
	static uint8_t proof[IOE_BLS_SIGNATURE_SIZE], sum[IOE_BLS_SIGNATURE_SIZE];

	for (size_t i = 0; i < SENSORS; i++) {
		/* Once: a sensor makes its key, and the gateway gets it over a trusted channel. */
		check(ioe_bls_keygen(&ioe_system_rng, secret));
		check(ioe_bls_public_key(public_key, secret, sizeof(secret)));
		check(ioe_bls_prove_possession(proof, secret, sizeof(secret)));
		check(ioe_bls_peer_load(&peers[i], IOE_BLS_POP, public_key, sizeof(public_key),
					proof, sizeof(proof)));

		check(ioe_bls_sign(signatures[i], IOE_BLS_POP, secret, sizeof(secret), alarm,
				   sizeof(alarm)));
		ioe_wipe(secret, sizeof(secret));
		claims[i] = (struct ioe_bls_claim){&peers[i], alarm, sizeof(alarm)};
	}

	check(ioe_bls_aggregate(sum, (const uint8_t *)signatures, sizeof(signatures)));
	printf("%d sensors in %d bytes: %s\n", SENSORS, IOE_BLS_SIGNATURE_SIZE,
	       ioe_strerror(ioe_bls_verify_aggregate(sum, sizeof(sum), claims, SENSORS)));
	printf("With one signer left out: %s\n",
	       ioe_strerror(ioe_bls_verify_aggregate(sum, sizeof(sum), claims, SENSORS - 1)));
	return 0;
}
