/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A renewal that rests on no classical key. A device's order, which is the keys that it asks to
 * have certified, follows from one stored seed, so every repeat of its request has the same answer.
 */

#ifndef IOE_TRANSPORT_RENEWAL_PQID_H_
#define IOE_TRANSPORT_RENEWAL_PQID_H_

#include <ioe/login.h>

#include "transport/renewal.h"

#define IOE_RENEWAL_SEED_SIZE 32
#define IOE_ORDER_DIGEST_SIZE 32
#define IOE_PQID_RENEWAL_MAX_SIZE                                                                  \
	(IOE_PQID_SIGNATURE_MAX_SIZE + 34 + IOE_KEM_PUBLIC_ + IOE_PQ_PUBLIC_ +                     \
	 IOE_CLS_AUTHORITY_MAX_SIZE + IOE_CLS_REQUEST_MAX_SIZE)
#define IOE_PQID_PARCEL_MAX_OVERHEAD                                                               \
	(52 + IOE_NAME_MAX + IOE_IDENTITY_MAX_SIZE + IOE_KEM_PUBLIC_ + 2 * IOE_PQ_SIGNATURE_)

/* What a device's order follows from. */
struct ioe_pqid_pending {
	const uint8_t *seed;
	/* Only its name counts. */
	const struct ioe_identity *device;
	/* Whole records. The last two are empty unless it renews a cls key too. */
	struct ioe_field authority, cls_authority, cls_request;
};

/* A request, as it was read. */
struct ioe_pqid_order {
	struct ioe_identity device;
	struct ioe_renewal_details details;
	struct ioe_field fingerprint, kem_key, next_key, cls_authority, cls_request;
	/* Of the name and those five. */
	uint8_t digest[IOE_ORDER_DIGEST_SIZE];
};

/* The longest request in that suite, or 0 if the build lacks it. */
size_t ioe_pqid_renewal_size(uint8_t id);

int ioe_pqid_renewal_request(const struct ioe_rng *rng, uint8_t *request, size_t *request_len,
			     const uint8_t *key, size_t key_len,
			     const struct ioe_pqid_pending *pending,
			     const struct ioe_renewal_details *details);
/* It verifies nothing. */
int ioe_pqid_renewal_read(struct ioe_pqid_order *order, const uint8_t *request, size_t request_len);
/* Under the authority that issued the present key. It heeds no expiry, revocation or retirement. */
int ioe_pqid_renewal_verify(struct ioe_pqid_order *order, const uint8_t *authority,
			    size_t authority_len, const uint8_t *request, size_t request_len);

/*
 * Answers a request that has been verified, with a credential for that identity and any contents.
 * It gives that credential too, for the authority's records.
 * IOE_ERR_MISMATCH if it is of another name, or asks another authority.
 */
int ioe_pqid_parcel_seal(const struct ioe_rng *rng, uint8_t *parcel, size_t *parcel_len,
			 uint8_t *credential, size_t *credential_len, const uint8_t *master_key,
			 size_t master_key_len, const uint8_t *request, size_t request_len,
			 const struct ioe_identity *identity, const uint8_t *contents,
			 size_t contents_len);
/*
 * Gives the new login key. `contents` needs room for its identity and credential as well.
 * IOE_ERR_FORGED if it is not the authority's, or answers another order.
 */
int ioe_pqid_parcel_open(uint8_t *key, size_t *key_len, uint8_t *contents, size_t *contents_len,
			 const struct ioe_pqid_pending *pending, const uint8_t *parcel,
			 size_t parcel_len);

#endif /* IOE_TRANSPORT_RENEWAL_PQID_H_ */
