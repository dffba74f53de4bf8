/* SPDX-License-Identifier: Apache-2.0 */

#include "schemes/hash.h"

#include <string.h>

#include "arch/bytes.h"
#include "schemes/checks.h"

#define TAG_PREFIX   "ioe/1/"
#define WIDE_DIGESTS ((2 * IOE_SCALAR_MAX_SIZE + IOE_DIGEST_MAX_SIZE - 1) / IOE_DIGEST_MAX_SIZE)

#ifdef CONFIG_IOE_SHA3
#define DISPATCH(hash, sha3_call, sha256_call)                                                     \
	((hash)->digest_size == IOE_SHA3_512_SIZE ? (sha3_call) : (sha256_call))
#else
#define DISPATCH(hash, sha3_call, sha256_call) (sha256_call)
#endif

static void start(const struct ioe_domain *domain, struct ioe_hash *hash)
{
	hash->digest_size = domain->digest_size;
	DISPATCH(hash, ioe_sha3_start(&hash->sha3), ioe_sha256_start(&hash->sha256));
}

void ioe_hash_add_bytes(struct ioe_hash *hash, const uint8_t *data, size_t len)
{
	DISPATCH(hash, ioe_sha3_update(&hash->sha3, data, len),
		 ioe_sha256_update(&hash->sha256, data, len));
}

int ioe_hash_finish(struct ioe_hash *hash, uint8_t *digest)
{
	return DISPATCH(hash, (ioe_sha3_finish(&hash->sha3, digest), 0),
			ioe_sha256_finish(&hash->sha256, digest));
}

void ioe_hash_add_length(struct ioe_hash *hash, size_t len)
{
	uint8_t bytes[4];

	ioe_put_be32(bytes, (uint32_t)len);
	ioe_hash_add_bytes(hash, bytes, sizeof(bytes));
}

static void add_text(struct ioe_hash *hash, const char *text)
{
	ioe_hash_add_bytes(hash, (const uint8_t *)text, strlen(text));
}

void ioe_hash_start(const struct ioe_domain *domain, struct ioe_hash *hash, const char *label,
		    const struct ioe_field *fields, size_t count)
{
	start(domain, hash);
	ioe_hash_add_length(hash, strlen(TAG_PREFIX "/") + strlen(domain->suite) + strlen(label));
	add_text(hash, TAG_PREFIX);
	add_text(hash, domain->suite);
	add_text(hash, "/");
	add_text(hash, label);
	ioe_hash_add_fields(hash, fields, count);
}

void ioe_hash_add_fields(struct ioe_hash *hash, const struct ioe_field *fields, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		ioe_hash_add_length(hash, fields[i].len);
		ioe_hash_add_bytes(hash, fields[i].data, fields[i].len);
	}
}

int ioe_hash(const struct ioe_domain *domain, uint8_t *digest, const char *label,
	     const struct ioe_field *fields, size_t count)
{
	struct ioe_hash hash;

	ioe_hash_start(domain, &hash, label, fields, count);
	return ioe_hash_finish(&hash, digest);
}

/* `out` may be the seed. */
static int expand(const struct ioe_domain *domain, struct ioe_hash *hash, uint8_t *out,
		  const uint8_t *seed, uint8_t counter)
{
	/* With its length in front, this and the seed fit one block of SHA-256. */
	static const char tag[] = TAG_PREFIX "expand";

	start(domain, hash);
	ioe_hash_add_length(hash, strlen(tag));
	add_text(hash, tag);
	ioe_hash_add_bytes(hash, seed, domain->digest_size);
	ioe_hash_add_bytes(hash, &counter, 1);
	return ioe_hash_finish(hash, out);
}

int ioe_hash_to_bytes(const struct ioe_domain *domain, uint8_t *out, size_t len, const char *label,
		      const struct ioe_field *fields, size_t count)
{
	const size_t size = domain->digest_size;
	struct {
		struct ioe_hash hash;
		uint8_t seed[IOE_DIGEST_MAX_SIZE];
		uint8_t block[IOE_DIGEST_MAX_SIZE];
	} s;

	ioe_hash_start(domain, &s.hash, label, fields, count);

	int err = ioe_hash_finish(&s.hash, s.seed);

	for (size_t done = 0; err == 0 && done < len; done += size) {
		err = expand(domain, &s.hash, s.block, s.seed, (uint8_t)(done / size));
		memcpy(out + done, s.block, len - done < size ? len - done : size);
	}
	ioe_wipe(&s, sizeof(s));
	return err;
}

/* The same bytes, with less stack: `out` has whole digests, and the last first holds the seed. */
IOE_OWN_FRAME static int hash_to_digests(const struct ioe_domain *domain, uint8_t *out, size_t len,
					 const char *label, const struct ioe_field *fields,
					 size_t count)
{
	const uint8_t size = domain->digest_size;
	uint8_t *seed = out;
	struct ioe_hash hash;

	while (seed + size < out + len) {
		seed += size;
	}
	ioe_hash_start(domain, &hash, label, fields, count);

	int err = ioe_hash_finish(&hash, seed);

	for (uint8_t counter = 0; err == 0 && out <= seed; counter++, out += size) {
		err = expand(domain, &hash, out, seed, counter);
	}
	return err;
}

int ioe_hash_to_scalar(const struct ioe_domain *domain, struct ioe_scalar *out, const char *label,
		       const struct ioe_field *fields, size_t count)
{
	uint8_t wide[WIDE_DIGESTS * IOE_DIGEST_MAX_SIZE];
	int err = hash_to_digests(domain, wide, 2 * ioe_scalar_size(domain->order), label, fields,
				  count);

	if (err == 0) {
		ioe_scalar_from_wide(domain->order, out, wide);
	}
	ioe_wipe(wide, sizeof(wide));
	return err;
}

int ioe_hash_to_weight(const struct ioe_domain *domain, struct ioe_scalar *out, const uint8_t *seed,
		       uint8_t index)
{
	uint8_t digest[IOE_DIGEST_MAX_SIZE];
	int err = ioe_hash(domain, digest, "weight",
			   IOE_FIELDS({seed, domain->digest_size}, {&index, 1}));

	if (err == 0) {
		ioe_scalar_from_short(out, digest);
	}
	return err;
}
