/* SPDX-License-Identifier: Apache-2.0 */

/* How a gateway tells its sensors the epoch, the time and the latest bulletin's number. */

#include "transport/epoch.h"

#include "arch/bytes.h"
#include "schemes/cls/sign.h"
#include "schemes/policy.h"

/* Only a bulletin bounds what a gateway can do to the time. */
#ifdef CONFIG_IOE_BULLETIN
#define WAITS_FOR_BULLETIN true
#else
#define WAITS_FOR_BULLETIN false
#endif

/* So a stolen gateway cannot announce an epoch that its replacement could never pass. */
static int check_generation(uint64_t epoch, struct ioe_field gateway)
{
	return epoch >> 32 == ioe_generation_of(gateway) ? 0 : IOE_ERR_MISMATCH;
}

void ioe_announcement_state(struct ioe_statement *statement,
			    const struct ioe_announcement_parts *parts)
{
	*statement =
		(struct ioe_statement){.type = parts->is_addressed ? IOE_TYPE_ADDRESSED_ANNOUNCEMENT
								   : IOE_TYPE_EPOCH_ANNOUNCEMENT,
				       .purpose = CLS_PURPOSE_EPOCH,
				       .head_len = parts->is_addressed ? 18 : 16,
				       .body = parts->destination};
	ioe_put_be64(statement->head, parts->news.epoch);
	ioe_put_be32(statement->head + 8, parts->news.time);
	ioe_put_be32(statement->head + 12, parts->news.bulletin);
	ioe_put_be16(statement->head + 16, parts->address);
}

static int parse(const struct ioe_verifier *verifier, struct ioe_announcement_parts *parts,
		 struct cls_claim *claim, struct ioe_field whole)
{
	struct ioe_reader reader;

	*parts = (struct ioe_announcement_parts){
		.is_addressed = whole.data != NULL && whole.len > 0 &&
				whole.data[0] == IOE_TYPE_ADDRESSED_ANNOUNCEMENT};
	IOE_TRY(statement_start(verifier, &reader,
				parts->is_addressed ? IOE_TYPE_ADDRESSED_ANNOUNCEMENT
						    : IOE_TYPE_EPOCH_ANNOUNCEMENT,
				whole));
	parts->news.epoch = ioe_read_be64(&reader);
	parts->news.time = ioe_read_be32(&reader);
	parts->news.bulletin = ioe_read_be32(&reader);

	const uint8_t *address = ioe_read(&reader, parts->is_addressed ? 2 : 0);

	parts->destination = statement_read(verifier, &reader, claim);
	parts->identity = claim->id;
	IOE_TRY(reader.error);
	if (parts->destination.len > 0 &&
	    (!parts->is_addressed || parts->destination.len != IOE_GSC_DESTINATION_KEY_SIZE)) {
		return IOE_ERR_LENGTH;
	}
	parts->address = parts->is_addressed ? ioe_get_be16(address) : 0;
	return 0;
}

int ioe_announcement_read(const struct ioe_verifier *verifier, struct ioe_announcement_parts *parts,
			  struct ioe_field announcement)
{
	struct cls_claim claim;

	return parse(verifier, parts, &claim, announcement);
}

/* Applies the rules of ioe_epoch_accept() to what was heard. */
static int weigh(struct ioe_announcement *heard, const struct ioe_announcement *known,
		 const struct ioe_policy *policy)
{
	uint32_t confirmed = known->confirmed;
	uint32_t number;
	uint32_t issued;

	ioe_policy_bulletin(policy, &number, &issued);
	if (known->bulletin <= number && known->bulletin > confirmed) {
		confirmed = known->bulletin;
	}
	if (heard->bulletin < confirmed) {
		return IOE_ERR_STALE;
	}
	/* Were it never to fall, a stolen key or a wrong clock could leave a sensor in the last. */
	if (heard->epoch < known->epoch && (heard->bulletin != number || number == confirmed)) {
		return IOE_ERR_STALE;
	}
	heard->confirmed = heard->bulletin < number ? heard->bulletin : number;
	if (heard->confirmed < confirmed) {
		heard->confirmed = confirmed;
	}
	if (number == 0 && WAITS_FOR_BULLETIN) {
		heard->time = 0;
	} else if (number != 0 && heard->time > (uint64_t)issued + IOE_TIME_HORIZON) {
		heard->time = (uint32_t)(issued + IOE_TIME_HORIZON);
	}
	if (heard->time < known->time) {
		heard->time = known->time;
	}
	return 0;
}

STATEMENT_STEP int accept(const struct ioe_verifier *verifier, struct ioe_announcement *known,
			  struct ioe_field name, struct ioe_field whole)
{
	struct ioe_announcement_parts heard;
	struct cls_claim claim;

	IOE_TRY(parse(verifier, &heard, &claim, whole));
	if (!ioe_identity_has_name(claim.id, name)) {
		return IOE_ERR_MISMATCH;
	}
	IOE_TRY(check_generation(heard.news.epoch, claim.id));
	IOE_TRY(weigh(&heard.news, known, verifier_policy(verifier)));
	IOE_TRY(statement_check(verifier, &claim, CLS_PURPOSE_EPOCH, (struct ioe_field){0}, whole));
	*known = heard.news;
	return 0;
}

int ioe_announcement_accept(const struct ioe_verifier *verifier, struct ioe_announcement *known,
			    struct ioe_field gateway, struct ioe_field announcement)
{
	return accept(verifier, known, (struct ioe_field){gateway.data, 1U + gateway.data[0]},
		      announcement);
}

#ifdef CONFIG_IOE_CLS
IOE_SECRET_FRAME static int announce(const struct ioe_cls_signer *gateway,
				     const struct ioe_rng *rng, uint8_t *announcement,
				     size_t *announcement_len, const struct ioe_announcement *news)
{
	struct ioe_statement statement;

	if (!ioe_is_loaded(gateway) || news == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(check_generation(news->epoch, ioe_kept(&((const struct cls_signer *)gateway)->id)));
	ioe_announcement_state(&statement, &(struct ioe_announcement_parts){.news = *news});
	return ioe_statement_sign_cls(gateway, rng, announcement, announcement_len, &statement);
}

int ioe_epoch_announce(const struct ioe_cls_signer *gateway, const struct ioe_rng *rng,
		       uint8_t *announcement, size_t *announcement_len,
		       const struct ioe_announcement *news)
{
	return ioe_clear_stack(CLS_DEPTH,
			       announce(gateway, rng, announcement, announcement_len, news));
}

int ioe_epoch_accept(const struct ioe_cls_verifier *verifier, struct ioe_announcement *known,
		     const uint8_t *gateway_name, size_t gateway_name_len,
		     const uint8_t *announcement, size_t announcement_len)
{
	uint8_t name_bytes[1 + IOE_NAME_MAX];
	struct ioe_field name;

	if (!ioe_is_loaded(verifier) || known == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_name_encode(&name, name_bytes, gateway_name, gateway_name_len));
	return accept(CLS_VERIFIER(verifier), known, name,
		      (struct ioe_field){announcement, announcement_len});
}
#endif
