/* SPDX-License-Identifier: Apache-2.0 */

/* A signed reading that leaves out what its gateway knows: the sender's key, and the epoch. */

#include <string.h>

#include "arch/bytes.h"
#include "schemes/cls/short.h"
#include "transport/reading.h"

static int hash_signed_part(const struct cls_suite *suite, uint8_t *mu, uint64_t epoch,
			    struct ioe_field part)
{
	uint8_t ad[8];

	ioe_put_be64(ad, epoch);
	return ioe_cls_message_hash(suite, mu, CLS_PURPOSE_COMPACT_READING,
				    (struct ioe_field){ad, sizeof(ad)}, part);
}

IOE_SECRET_FRAME static int sign(const struct cls_signer *signer, const struct ioe_rng *rng,
				 uint8_t *reading, size_t *reading_len, uint64_t epoch,
				 uint32_t counter, struct ioe_field payload)
{
	struct ioe_compact_head *head = (struct ioe_compact_head *)reading;
	const size_t signed_len = sizeof(*head) + payload.len;
	const size_t size = signed_len + cls_short_size(signer->suite);
	uint8_t mu[IOE_DIGEST_MAX_SIZE];

	IOE_TRY(ioe_output_check(reading, reading_len, size));
	memcpy(ioe_record_start(reading, IOE_TYPE_COMPACT_READING, signer->suite->id),
	       signer->PK + 1, IOE_HINT_SIZE);
	head->epoch_hint = (uint8_t)(epoch % IOE_EPOCH_DIVISOR);
	ioe_put_be32(head->counter, counter);
	ioe_append(reading + sizeof(*head), payload);
	IOE_TRY(hash_signed_part(signer->suite, mu, epoch,
				 (struct ioe_field){reading, signed_len}));
	IOE_TRY(ioe_cls_sign_short(signer, rng, reading + signed_len, mu));
	*reading_len = size;
	return 0;
}

int ioe_compact_reading_sign(const struct ioe_cls_signer *signer, const struct ioe_rng *rng,
			     uint8_t *reading, size_t *reading_len, uint64_t epoch,
			     uint32_t counter, struct ioe_field payload)
{
	return ioe_clear_stack(CLS_DEPTH, sign((const struct cls_signer *)signer, rng, reading,
					       reading_len, epoch, counter, payload));
}

int ioe_compact_reading_verify(const struct ioe_cls_verifier *verifier, struct ioe_identity *sender,
			       struct ioe_reading_parts *parts, struct ioe_field public_key,
			       struct ioe_field reading)
{
	const struct cls_verifier *state = (const struct cls_verifier *)verifier;
	const size_t signature_size = cls_short_size(state->suite);
	uint8_t mu[IOE_DIGEST_MAX_SIZE];
	struct ioe_reader reader;
	struct cls_claim claim;

	IOE_TRY(ioe_cls_read_start(state, &reader, IOE_TYPE_CLS_PUBLIC_KEY, public_key.data,
				   public_key.len));
	ioe_cls_read_signer(state->suite, &reader, &claim);
	IOE_TRY(ioe_read_end(&reader));
	parts->source = (struct ioe_field){claim.id.data, claim.id.len + state->suite->point_size};

	IOE_TRY(ioe_cls_read_start(state, &reader, IOE_TYPE_COMPACT_READING, reading.data,
				   reading.len));
	(void)ioe_read(&reader, IOE_HINT_SIZE + 1);
	parts->counter = ioe_read_be32(&reader);
	parts->payload = ioe_read_rest(&reader, signature_size);
	IOE_TRY(reader.error);
	reading.len -= signature_size;
	IOE_TRY(hash_signed_part(state->suite, mu, parts->epoch, reading));
	IOE_TRY(ioe_cls_check_short(state, &claim, reading.data + reading.len, mu));
	ioe_identity_decode(sender, claim.id);
	return 0;
}
