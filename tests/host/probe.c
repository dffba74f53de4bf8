/* SPDX-License-Identifier: Apache-2.0 */

/* What the Python tests cannot reach through a plain exported function. */

#include <stdlib.h>

#include <ioe/bls.h>
#include <ioe/cls.h>
#include <ioe/gsc.h>

#include "backends/curve/curve.h"
#include "backends/symmetric/symmetric.h"

#define EXPORT_SIZE(type) const size_t probe_sizeof_##type = sizeof(struct type)

EXPORT_SIZE(ioe_bls_peer);
EXPORT_SIZE(ioe_cls_signer);
EXPORT_SIZE(ioe_cls_peer);
EXPORT_SIZE(ioe_cls_verifier);
EXPORT_SIZE(ioe_gsc_member);
EXPORT_SIZE(ioe_gsc_destination);
EXPORT_SIZE(ioe_gsc_revoked);
EXPORT_SIZE(ioe_gsc_group);

int probe_mul_base(struct ioe_point *out, const struct ioe_scalar *k)
{
	return ioe_curve_p256.mul_base(out, k);
}

int probe_sum_public(struct ioe_point *out, const struct ioe_scalar *k,
		     const struct ioe_scalar *scalars, const struct ioe_point *points, size_t count)
{
	struct ioe_term terms[IOE_TERMS_MAX];

	for (size_t i = 0; i < count; i++) {
		terms[i] = (struct ioe_term){&scalars[i], &points[i]};
	}
	return ioe_curve_p256.sum_public(out, k, terms, count);
}

int probe_sha256(uint8_t *digest, const uint8_t *data, size_t len, size_t split)
{
	struct ioe_sha256 hash;

	ioe_sha256_start(&hash);
	ioe_sha256_update(&hash, data, split);
	ioe_sha256_update(&hash, data + split, len - split);
	return ioe_sha256_finish(&hash, digest);
}

#ifdef MBEDTLS_CONFIG_FILE
#include <mbedtls/platform.h>

long probe_blocks_in_use;
static long allocations_left;

static void *limited_calloc(size_t count, size_t size)
{
	if (allocations_left-- == 0) {
		return NULL;
	}
	probe_blocks_in_use++;
	return calloc(count, size);
}

static void counted_free(void *block)
{
	probe_blocks_in_use -= block != NULL;
	free(block);
}

/* Makes the allocation after `count` more fail, or none for -1. Says if the last one did. */
int probe_fail_allocation(long count)
{
	const bool reached = allocations_left < 0;

	allocations_left = count;
	mbedtls_platform_set_calloc_free(limited_calloc, counted_free);
	return reached;
}
#endif
