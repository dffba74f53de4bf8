/* SPDX-License-Identifier: Apache-2.0 */

/* Entries to the backends for tests/avr/test_kernels.py, where a plain symbol will not do. */

#include "backends/curve/avr/constants.h"
#include "backends/symmetric/sha3.h"
#include "backends/symmetric/symmetric.h"

const struct ioe_curve *probe_curve(void)
{
	return &CURVE;
}

int probe_mul_base(struct ioe_point *out, const struct ioe_scalar *k)
{
	return CURVE.mul_base(out, k);
}

int probe_mul(struct ioe_point *out, const struct ioe_point *point, const struct ioe_scalar *k)
{
	return CURVE.mul(out, point, k);
}

int probe_sum(struct ioe_point *out, const struct ioe_scalar *k, const struct ioe_term *terms,
	      size_t count)
{
	return CURVE.sum_public(out, k, terms, count);
}

/* Both hash the data so many times over. */
void probe_sha256(uint8_t *digest, const uint8_t *data, size_t len, size_t times)
{
	struct ioe_sha256 hash;

	ioe_sha256_start(&hash);
	while (times-- > 0) {
		ioe_sha256_update(&hash, data, len);
	}
	(void)ioe_sha256_finish(&hash, digest);
}

void probe_sha3(uint8_t *digest, const uint8_t *data, size_t len, size_t times)
{
	struct ioe_sha3 hash;

	ioe_sha3_start(&hash);
	while (times-- > 0) {
		ioe_sha3_update(&hash, data, len);
	}
	ioe_sha3_finish(&hash, digest);
}

/* One turn takes each way, in an order that follows the secret bit: no count of cycles can tell. */
void probe_leak(uint8_t bit)
{
	for (volatile uint8_t turn = 0; turn < 2; turn++) {
		__asm__ volatile("cp %0, %1\n\tbreq 1f\n\tnop\n1:" : : "r"(turn), "r"(bit) : "cc");
	}
}

int main(void)
{
	return 0;
}
