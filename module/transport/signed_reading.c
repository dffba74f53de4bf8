/* SPDX-License-Identifier: Apache-2.0 */

#include "transport/signed_reading.h"

#include "arch/bytes.h"
#include "transport/replay.h"

int ioe_signed_reading_state(struct ioe_statement *statement, uint64_t epoch, uint32_t counter,
			     struct ioe_field ad, struct ioe_field payload)
{
	*statement = (struct ioe_statement){.type = IOE_TYPE_SIGNED_READING,
					    .purpose = CLS_PURPOSE_READING,
					    .head_len = 12,
					    .body = payload,
					    .ad = ad};
	ioe_put_be64(statement->head, epoch);
	ioe_put_be32(statement->head + 8, counter);
	return ioe_input_check(payload.data, payload.len, IOE_READING_PAYLOAD_MAX);
}

static int parse(const struct ioe_verifier *verifier, struct cls_claim *claim,
		 struct ioe_reading_parts *parts, struct ioe_field reading)
{
	struct ioe_reader reader;

	IOE_TRY(statement_start(verifier, &reader, IOE_TYPE_SIGNED_READING, reading));
	parts->epoch = ioe_read_be64(&reader);
	parts->counter = ioe_read_be32(&reader);
	parts->payload = statement_read(verifier, &reader, claim);
	IOE_TRY(reader.error);
	parts->source =
		(struct ioe_field){claim->id.data, (size_t)(parts->payload.data - claim->id.data)};
	return ioe_input_check(parts->payload.data, parts->payload.len, IOE_READING_PAYLOAD_MAX);
}

int ioe_signed_reading_parts(const struct ioe_verifier *verifier, struct ioe_reading_parts *parts,
			     struct ioe_field reading)
{
	struct cls_claim claim;

	return parse(verifier, &claim, parts, reading);
}

int ioe_signed_reading_check(const struct ioe_verifier *verifier, struct ioe_identity *sender,
			     struct ioe_field ad, struct ioe_field reading)
{
	struct ioe_reading_parts parts;
	struct cls_claim claim;

	IOE_TRY(parse(verifier, &claim, &parts, reading));
	IOE_TRY(statement_check(verifier, &claim, CLS_PURPOSE_READING, ad, reading));
	ioe_identity_decode(sender, claim.id);
	return 0;
}

STATEMENT_STEP int take(const struct ioe_verifier *verifier, struct ioe_replay_cache *cache,
			struct ioe_identity *sender, uint8_t *payload, size_t *payload_len,
			struct ioe_field ad, struct ioe_field whole)
{
	struct ioe_reading_parts parts;
	struct replay_ticket ticket;
	struct cls_claim claim;

	IOE_TRY(parse(verifier, &claim, &parts, whole));
	IOE_TRY(ioe_output_check_apart(payload, payload_len, parts.payload.len, &whole, 1));
	IOE_TRY(ioe_replay_look_up(cache, &ticket, parts.epoch, parts.source, parts.counter));
	IOE_TRY(statement_check(verifier, &claim, CLS_PURPOSE_READING, ad, whole));
	IOE_TRY(ioe_replay_commit(cache, &ticket));

	ioe_identity_decode(sender, claim.id);
	ioe_append(payload, parts.payload);
	*payload_len = parts.payload.len;
	return 0;
}

int ioe_signed_reading_take(const struct ioe_verifier *verifier, struct ioe_replay_cache *cache,
			    struct ioe_identity *sender, uint8_t *payload, size_t *payload_len,
			    struct ioe_field ad, struct ioe_field reading)
{
	return take(verifier, cache, sender, payload, payload_len, ad, reading);
}

#ifdef CONFIG_IOE_PQID
int ioe_reading_sign_pqid(const struct ioe_rng *rng, uint8_t *reading, size_t *reading_len,
			  struct ioe_field login_key, uint64_t epoch, uint32_t counter,
			  struct ioe_field ad, struct ioe_field payload)
{
	struct ioe_statement statement;

	IOE_TRY(ioe_signed_reading_state(&statement, epoch, counter, ad, payload));
	return ioe_statement_sign_pqid(login_key, rng, reading, reading_len, &statement);
}

int ioe_reading_audit_pqid(const struct ioe_policy *policy, struct ioe_identity *sender,
			   struct ioe_reading_parts *parts, struct ioe_field authority,
			   struct ioe_field ad, struct ioe_field reading)
{
	const struct ioe_verifier verifier = {.authority = authority, .policy = policy};

	IOE_TRY(authority.len >= IOE_HEADER_SIZE ? 0 : IOE_ERR_LENGTH);
	IOE_TRY(ioe_signed_reading_check(&verifier, sender, ad, reading));
	return ioe_signed_reading_parts(&verifier, parts, reading);
}
#endif

#ifdef CONFIG_IOE_CLS
IOE_SECRET_FRAME static int reading_sign(const struct ioe_cls_signer *signer,
					 const struct ioe_rng *rng, uint8_t *reading,
					 size_t *reading_len, uint64_t epoch, uint32_t counter,
					 const uint8_t *ad, size_t ad_len, const uint8_t *payload,
					 size_t payload_len)
{
	struct ioe_statement statement;

	if (!ioe_is_loaded(signer)) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_signed_reading_state(&statement, epoch, counter, (struct ioe_field){ad, ad_len},
					 (struct ioe_field){payload, payload_len}));
	return ioe_statement_sign_cls(signer, rng, reading, reading_len, &statement);
}

int ioe_reading_sign(const struct ioe_cls_signer *signer, const struct ioe_rng *rng,
		     uint8_t *reading, size_t *reading_len, uint64_t epoch, uint32_t counter,
		     const uint8_t *ad, size_t ad_len, const uint8_t *payload, size_t payload_len)
{
	return ioe_clear_stack(CLS_DEPTH, reading_sign(signer, rng, reading, reading_len, epoch,
						       counter, ad, ad_len, payload, payload_len));
}

int ioe_reading_verify(struct ioe_cls_verifier *verifier, struct ioe_replay_cache *cache,
		       struct ioe_identity *sender, uint8_t *payload, size_t *payload_len,
		       const uint8_t *ad, size_t ad_len, const uint8_t *reading, size_t reading_len)
{
	if (!ioe_is_loaded(verifier) || sender == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	return take(CLS_VERIFIER(verifier), cache, sender, payload, payload_len,
		    (struct ioe_field){ad, ad_len}, (struct ioe_field){reading, reading_len});
}

static int read_item(const struct cls_verifier *verifier, struct cls_claim *claim,
		     const struct ioe_cls_batch_item *item)
{
	const struct ioe_field whole = {item->message, item->message_len};
	struct ioe_reading_parts parts;

	IOE_TRY(parse(CLS_VERIFIER(verifier), claim, &parts, whole));
	return ioe_cls_hash_object(verifier, claim, CLS_PURPOSE_READING,
				   (struct ioe_field){item->ad, item->ad_len}, whole);
}

int ioe_reading_audit(const struct ioe_cls_verifier *verifier, const struct ioe_rng *rng,
		      struct ioe_cls_batch_scratch *scratch, struct ioe_cls_batch_item *items,
		      size_t count)
{
	return ioe_cls_judge_batch(verifier, rng, scratch, items, count, read_item);
}
#endif
