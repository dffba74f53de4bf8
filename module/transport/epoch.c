/* SPDX-License-Identifier: Apache-2.0 */

/* How a gateway tells its sensors the epoch, the time and the latest bulletin's number. */

#include <ioe/transport.h>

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

IOE_SECRET_FRAME static int epoch_announce(const struct ioe_cls_signer *gateway,
					   const struct ioe_rng *rng, uint8_t *announcement,
					   size_t *announcement_len,
					   const struct ioe_announcement *news)
{
	const struct cls_signer *state = (const struct cls_signer *)gateway;
	uint8_t numbers[16];

	if (!ioe_is_loaded(gateway) || news == NULL) {
		return IOE_ERR_ARGUMENT;
	}

	const size_t signed_len = IOE_HEADER_SIZE + sizeof(numbers) + cls_signer_size(state);
	const size_t size = signed_len + cls_signature_size(state->suite);

	IOE_TRY(check_generation(news->epoch, ioe_kept(&state->id)));
	IOE_TRY(ioe_output_check(announcement, announcement_len, size));
	ioe_put_be64(numbers, news->epoch);
	ioe_put_be32(numbers + 8, news->time);
	ioe_put_be32(numbers + 12, news->bulletin);
	ioe_record_write(announcement, IOE_TYPE_EPOCH_ANNOUNCEMENT, state->suite->id,
			 IOE_FIELDS({numbers, sizeof(numbers)}, CLS_SIGNER_FIELDS(state)));
	IOE_TRY(ioe_cls_sign_object(state, rng, CLS_PURPOSE_EPOCH, (struct ioe_field){0},
				    announcement, signed_len));
	*announcement_len = size;
	return 0;
}

int ioe_epoch_announce(const struct ioe_cls_signer *gateway, const struct ioe_rng *rng,
		       uint8_t *announcement, size_t *announcement_len,
		       const struct ioe_announcement *news)
{
	return ioe_clear_stack(CLS_DEPTH,
			       epoch_announce(gateway, rng, announcement, announcement_len, news));
}

/* Applies the rules of ioe_epoch_accept() to what was heard. */
static int weigh(struct ioe_announcement *heard, const struct ioe_announcement *known,
		 const struct ioe_policy *policy)
{
	uint32_t number;
	uint32_t issued;

	ioe_policy_bulletin(policy, &number, &issued);
	/* Otherwise whoever once stole the master key could leave a sensor in the last epoch. */
	if (heard->epoch < known->epoch &&
	    (heard->bulletin != number || known->bulletin == number)) {
		return IOE_ERR_STALE;
	}
	if (number == 0 && WAITS_FOR_BULLETIN) {
		heard->time = 0;
	} else if (number != 0 && heard->time > (uint64_t)issued + IOE_TIME_HORIZON) {
		heard->time = (uint32_t)(issued + IOE_TIME_HORIZON);
	}
	if (heard->time < known->time) {
		heard->time = known->time;
	}
	/* A replay from before the bulletin must not open the way to a lower epoch again. */
	if (heard->bulletin < number && known->bulletin == number) {
		heard->bulletin = number;
	}
	return 0;
}

int ioe_epoch_accept(const struct ioe_cls_verifier *verifier, struct ioe_announcement *known,
		     const uint8_t *gateway_name, size_t gateway_name_len,
		     const uint8_t *announcement, size_t announcement_len)
{
	const struct cls_verifier *state = (const struct cls_verifier *)verifier;
	uint8_t name_bytes[1 + IOE_NAME_MAX];
	struct ioe_field name;
	struct ioe_reader reader;
	struct cls_claim claim;
	struct ioe_announcement heard;

	if (!ioe_is_loaded(verifier) || known == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_name_encode(&name, name_bytes, gateway_name, gateway_name_len));
	IOE_TRY(ioe_cls_read_start(state, &reader, IOE_TYPE_EPOCH_ANNOUNCEMENT, announcement,
				   announcement_len));
	heard.epoch = ioe_read_be64(&reader);
	heard.time = ioe_read_be32(&reader);
	heard.bulletin = ioe_read_be32(&reader);
	ioe_cls_read_signer(state->suite, &reader, &claim);
	ioe_read(&reader, cls_signature_size(state->suite));
	IOE_TRY(ioe_read_end(&reader));
	if (!ioe_identity_has_name(claim.id, name)) {
		return IOE_ERR_MISMATCH;
	}
	IOE_TRY(check_generation(heard.epoch, claim.id));
	IOE_TRY(weigh(&heard, known, state->policy));
	IOE_TRY(ioe_cls_hash_object(state, &claim, CLS_PURPOSE_EPOCH, (struct ioe_field){0},
				    (struct ioe_field){announcement, announcement_len}));
	IOE_TRY(ioe_cls_check(state, &claim));
	*known = heard;
	return 0;
}
