/* SPDX-License-Identifier: Apache-2.0 */

#include "schemes/hash.h"

#include <string.h>

#include "arch/bytes.h"

#define TAG_PREFIX "ioe/1/"

static void add_length(struct ioe_sha256 *hash, size_t len)
{
	uint8_t bytes[4];

	ioe_put_be32(bytes, (uint32_t)len);
	ioe_sha256_update(hash, bytes, sizeof(bytes));
}

static void add_text(struct ioe_sha256 *hash, const char *text)
{
	ioe_sha256_update(hash, (const uint8_t *)text, strlen(text));
}

void ioe_hash_start(const struct ioe_domain *domain, struct ioe_sha256 *hash, const char *label,
		    const struct ioe_field *fields, size_t count)
{
	ioe_sha256_start(hash);
	add_length(hash, strlen(TAG_PREFIX "/") + strlen(domain->suite) + strlen(label));
	add_text(hash, TAG_PREFIX);
	add_text(hash, domain->suite);
	add_text(hash, "/");
	add_text(hash, label);
	for (size_t i = 0; i < count; i++) {
		add_length(hash, fields[i].len);
		ioe_sha256_update(hash, fields[i].data, fields[i].len);
	}
}

int ioe_hash(const struct ioe_domain *domain, uint8_t digest[IOE_SHA256_SIZE], const char *label,
	     const struct ioe_field *fields, size_t count)
{
	struct ioe_sha256 hash;

	ioe_hash_start(domain, &hash, label, fields, count);
	return ioe_sha256_finish(&hash, digest);
}

int ioe_hash_to_bytes(const struct ioe_domain *domain, uint8_t *out, size_t len, const char *label,
		      const struct ioe_field *fields, size_t count)
{
	/* With its length in front, this and the seed fit one block of SHA-256. */
	static const char expand_tag[] = TAG_PREFIX "expand";
	struct {
		struct ioe_sha256 hash;
		uint8_t seed[IOE_SHA256_SIZE];
		uint8_t block[IOE_SHA256_SIZE];
	} s;

	ioe_hash_start(domain, &s.hash, label, fields, count);

	int err = ioe_sha256_finish(&s.hash, s.seed);

	for (size_t done = 0; err == 0 && done < len; done += sizeof(s.block)) {
		const uint8_t counter = (uint8_t)(done / sizeof(s.block));

		ioe_sha256_start(&s.hash);
		add_length(&s.hash, strlen(expand_tag));
		add_text(&s.hash, expand_tag);
		ioe_sha256_update(&s.hash, s.seed, sizeof(s.seed));
		ioe_sha256_update(&s.hash, &counter, 1);
		err = ioe_sha256_finish(&s.hash, s.block);
		memcpy(out + done, s.block,
		       len - done < sizeof(s.block) ? len - done : sizeof(s.block));
	}
	ioe_wipe(&s, sizeof(s));
	return err;
}

int ioe_hash_to_scalar(const struct ioe_domain *domain, struct ioe_scalar *out, const char *label,
		       const struct ioe_field *fields, size_t count)
{
	uint8_t wide[2 * IOE_SCALAR_MAX_SIZE];
	int err = ioe_hash_to_bytes(domain, wide, 2 * ioe_scalar_size(domain->order), label, fields,
				    count);

	if (err == 0) {
		ioe_scalar_from_wide(domain->order, out, wide);
	}
	ioe_wipe(wide, sizeof(wide));
	return err;
}
