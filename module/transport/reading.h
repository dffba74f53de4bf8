/* SPDX-License-Identifier: Apache-2.0 */

/* The fields by which a gateway knows a reading again. These calls verify nothing. */

#ifndef IOE_TRANSPORT_READING_H_
#define IOE_TRANSPORT_READING_H_

#include <ioe/transport.h>

#include "wire/record.h"

/*
 * A node puts this before a signed reading, and signs it as the associated data, if it sends that
 * again to another gateway, or lacks the bulletin that its gateway has announced.
 */
struct ioe_reading_note {
	uint8_t header[IOE_HEADER_SIZE];
	/* Those that it first had, which keep its receipt the same; or zeros. */
	uint8_t epoch[8];
	uint8_t counter[4];
	uint8_t bulletin[4];
};

static inline size_t ioe_note_len(const uint8_t *message, size_t len)
{
	return len > sizeof(struct ioe_reading_note) && message[0] == IOE_TYPE_READING_WITH_NOTE
		       ? sizeof(struct ioe_reading_note)
		       : 0;
}

struct ioe_reading_parts {
	uint64_t epoch;
	/* 0 if it is anonymous, and then the payload is empty too. */
	uint32_t counter;
	/* A signer's ID and PK, or an anonymous reading's g'. */
	struct ioe_field source;
	struct ioe_field payload;
};

/* For the host: as ioe_reading_sign() and ioe_reading_audit(), with pqid's records. */
int ioe_reading_sign_pqid(const struct ioe_rng *rng, uint8_t *reading, size_t *reading_len,
			  struct ioe_field login_key, uint64_t epoch, uint32_t counter,
			  struct ioe_field ad, struct ioe_field payload);
int ioe_reading_audit_pqid(const struct ioe_policy *policy, struct ioe_identity *sender,
			   struct ioe_reading_parts *parts, struct ioe_field authority,
			   struct ioe_field ad, struct ioe_field reading);

int ioe_anonymous_reading_parts(struct ioe_reading_parts *parts, const uint8_t *reading,
				size_t len);

/* A compact reading begins so. Its gateway finds the sender's key and the epoch from the hints. */
#define IOE_HINT_SIZE     4
#define IOE_EPOCH_DIVISOR 251

struct ioe_compact_head {
	uint8_t header[IOE_HEADER_SIZE];
	/* The start of PK's x coordinate. */
	uint8_t key_hint[IOE_HINT_SIZE];
	/* What the divisor leaves. */
	uint8_t epoch_hint;
	uint8_t counter[4];
};

/* At least 16 bytes of that coordinate, for the encoded ID of a signer, which PK follows. */
static inline const uint8_t *ioe_key_hint_after(const uint8_t *id)
{
	return id + id[0] + IOE_IDENTITY_MAX_SIZE - IOE_NAME_MAX + 1;
}

int ioe_compact_reading_sign(const struct ioe_cls_signer *signer, const struct ioe_rng *rng,
			     uint8_t *reading, size_t *reading_len, uint64_t epoch,
			     uint32_t counter, struct ioe_field payload);
/* This one does verify: under a public key's record, and the epoch that is set in `parts`. */
int ioe_compact_reading_verify(const struct ioe_cls_verifier *verifier, struct ioe_identity *sender,
			       struct ioe_reading_parts *parts, struct ioe_field public_key,
			       struct ioe_field reading);

#endif /* IOE_TRANSPORT_READING_H_ */
