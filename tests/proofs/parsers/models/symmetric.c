/* SPDX-License-Identifier: Apache-2.0 */

/* Hashes and ciphers. Any tag may be right, and then any plaintext may come out. */

#include "proof.h"

#include "schemes/hash.h"

void ioe_hash_add_fields(struct ioe_hash *hash, const struct ioe_field *fields, size_t count)
{
	(void)hash;
	for (size_t i = 0; i < count; i++) {
		READABLE(fields[i].data, fields[i].len);
	}
}

void ioe_hash_start(const struct ioe_domain *domain, struct ioe_hash *hash, const char *label,
		    const struct ioe_field *fields, size_t count)
{
	(void)label;
	hash->digest_size = domain->digest_size;
	ioe_hash_add_fields(hash, fields, count);
}

void ioe_hash_add_bytes(struct ioe_hash *hash, const uint8_t *data, size_t len)
{
	(void)hash;
	READABLE(data, len);
}

int ioe_hash_finish(struct ioe_hash *hash, uint8_t *digest)
{
	scramble(digest, hash->digest_size);
	return any_result();
}

int ioe_hash_to_bytes(const struct ioe_domain *domain, uint8_t *out, size_t len, const char *label,
		      const struct ioe_field *fields, size_t count)
{
	(void)label;
	REQUIRE(len <= (size_t)256 * domain->digest_size);
	ioe_hash_add_fields(NULL, fields, count);
	scramble(out, len);
	return any_result();
}

int ioe_hash(const struct ioe_domain *domain, uint8_t *digest, const char *label,
	     const struct ioe_field *fields, size_t count)
{
	return ioe_hash_to_bytes(domain, digest, domain->digest_size, label, fields, count);
}

int ioe_hash_to_scalar(const struct ioe_domain *domain, struct ioe_scalar *out, const char *label,
		       const struct ioe_field *fields, size_t count)
{
	return ioe_hash_to_bytes(domain, (uint8_t *)out, sizeof(*out), label, fields, count);
}

int ioe_hkdf(uint8_t *out, size_t len, const uint8_t *salt, size_t salt_len, const uint8_t *secret,
	     size_t secret_len, const uint8_t *info, size_t info_len)
{
	READABLE(salt, salt_len);
	READABLE(secret, secret_len);
	READABLE(info, info_len);
	scramble(out, len);
	return any_result();
}

int ioe_gcm_seal(const struct ioe_aead_key *key, uint8_t *out, const uint8_t *ad, size_t ad_len,
		 const uint8_t *plaintext, size_t len)
{
	READABLE(key, sizeof(*key));
	READABLE(ad, ad_len);
	READABLE(plaintext, len);
	scramble(out, len + IOE_AEAD_TAG_SIZE);
	return any_result();
}

int ioe_gcm_open(const struct ioe_aead_key *key, uint8_t *out, const uint8_t *ad, size_t ad_len,
		 const uint8_t *sealed, size_t len)
{
	READABLE(key, sizeof(*key));
	READABLE(ad, ad_len);
	READABLE(sealed, len + IOE_AEAD_TAG_SIZE);
	scramble(out, len);
	return any_result();
}
