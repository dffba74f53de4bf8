/* SPDX-License-Identifier: Apache-2.0 */

#include <psa/crypto.h>

/* PSA links a generator that the library never calls. An application may define a real one. */
__attribute__((weak)) psa_status_t
mbedtls_psa_external_get_random(mbedtls_psa_external_random_context_t *context, uint8_t *output,
				size_t output_size, size_t *output_length)
{
	(void)context;
	(void)output;
	(void)output_size;
	*output_length = 0;
	return PSA_ERROR_INSUFFICIENT_ENTROPY;
}
