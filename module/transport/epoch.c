/* SPDX-License-Identifier: Apache-2.0 */

/* How a gateway tells its sensors the epoch, the time and the latest bulletin's number. */

#include "transport/epoch.h"

#include "arch/bytes.h"
#include "schemes/cls/sign.h"
#include "schemes/cls/verify.h"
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

IOE_SECRET_FRAME static int announce(const struct ioe_cls_signer *gateway,
				     const struct ioe_rng *rng, uint8_t *announcement,
				     size_t *announcement_len,
				     const struct ioe_announcement_parts *parts)
{
	const struct cls_signer *state = (const struct cls_signer *)gateway;
	uint8_t numbers[18];

	if (!ioe_is_loaded(gateway)) {
		return IOE_ERR_ARGUMENT;
	}

	const size_t numbers_len = parts->is_addressed ? 18 : 16;
	const size_t signed_len =
		IOE_HEADER_SIZE + numbers_len + cls_signer_size(state) + parts->destination.len;
	const size_t size = signed_len + cls_signature_size(state->suite);

	IOE_TRY(check_generation(parts->news.epoch, ioe_kept(&state->id)));
	IOE_TRY(ioe_output_check(announcement, announcement_len, size));
	ioe_put_be64(numbers, parts->news.epoch);
	ioe_put_be32(numbers + 8, parts->news.time);
	ioe_put_be32(numbers + 12, parts->news.bulletin);
	ioe_put_be16(numbers + 16, parts->address);
	ioe_record_write(
		announcement,
		parts->is_addressed ? IOE_TYPE_ADDRESSED_ANNOUNCEMENT : IOE_TYPE_EPOCH_ANNOUNCEMENT,
		state->suite->id,
		IOE_FIELDS({numbers, numbers_len}, CLS_SIGNER_FIELDS(state), parts->destination));
	IOE_TRY(ioe_cls_sign_object(state, rng, CLS_PURPOSE_EPOCH, (struct ioe_field){0},
				    announcement, signed_len));
	*announcement_len = size;
	return 0;
}

int ioe_announcement_make(const struct ioe_cls_signer *gateway, const struct ioe_rng *rng,
			  uint8_t *announcement, size_t *announcement_len,
			  const struct ioe_announcement_parts *parts)
{
	return ioe_clear_stack(CLS_DEPTH,
			       announce(gateway, rng, announcement, announcement_len, parts));
}

int ioe_epoch_announce(const struct ioe_cls_signer *gateway, const struct ioe_rng *rng,
		       uint8_t *announcement, size_t *announcement_len,
		       const struct ioe_announcement *news)
{
	if (news == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	return ioe_announcement_make(gateway, rng, announcement, announcement_len,
				     &(struct ioe_announcement_parts){.news = *news});
}

static int parse(const struct cls_verifier *verifier, struct ioe_announcement_parts *parts,
		 struct cls_claim *claim, struct ioe_field whole)
{
	struct ioe_reader reader;

	*parts = (struct ioe_announcement_parts){
		.is_addressed = whole.data != NULL && whole.len > 0 &&
				whole.data[0] == IOE_TYPE_ADDRESSED_ANNOUNCEMENT};
	IOE_TRY(ioe_cls_read_start(verifier, &reader,
				   parts->is_addressed ? IOE_TYPE_ADDRESSED_ANNOUNCEMENT
						       : IOE_TYPE_EPOCH_ANNOUNCEMENT,
				   whole.data, whole.len));
	parts->news.epoch = ioe_read_be64(&reader);
	parts->news.time = ioe_read_be32(&reader);
	parts->news.bulletin = ioe_read_be32(&reader);

	const uint8_t *address = ioe_read(&reader, parts->is_addressed ? 2 : 0);

	ioe_cls_read_signer(verifier->suite, &reader, claim);
	parts->identity = claim->id;
	parts->destination = ioe_read_rest(&reader, cls_signature_size(verifier->suite));
	IOE_TRY(reader.error);
	if (parts->destination.len > 0 &&
	    (!parts->is_addressed || parts->destination.len != IOE_GSC_DESTINATION_KEY_SIZE)) {
		return IOE_ERR_LENGTH;
	}
	parts->address = parts->is_addressed ? ioe_get_be16(address) : 0;
	return 0;
}

int ioe_announcement_read(const struct ioe_cls_verifier *verifier,
			  struct ioe_announcement_parts *parts, struct ioe_field announcement)
{
	struct cls_claim claim;

	return parse((const struct cls_verifier *)verifier, parts, &claim, announcement);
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

int ioe_epoch_accept(const struct ioe_cls_verifier *verifier, struct ioe_announcement *known,
		     const uint8_t *gateway_name, size_t gateway_name_len,
		     const uint8_t *announcement, size_t announcement_len)
{
	const struct cls_verifier *state = (const struct cls_verifier *)verifier;
	uint8_t name_bytes[1 + IOE_NAME_MAX];
	const struct ioe_field whole = {announcement, announcement_len};
	struct ioe_announcement_parts heard;
	struct ioe_field name;
	struct cls_claim claim;

	if (!ioe_is_loaded(verifier) || known == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_name_encode(&name, name_bytes, gateway_name, gateway_name_len));
	IOE_TRY(parse(state, &heard, &claim, whole));
	if (!ioe_identity_has_name(claim.id, name)) {
		return IOE_ERR_MISMATCH;
	}
	IOE_TRY(check_generation(heard.news.epoch, claim.id));
	IOE_TRY(weigh(&heard.news, known, state->policy));
	IOE_TRY(ioe_cls_hash_object(state, &claim, CLS_PURPOSE_EPOCH, (struct ioe_field){0},
				    whole));
	IOE_TRY(ioe_cls_check(state, &claim));
	*known = heard.news;
	return 0;
}
