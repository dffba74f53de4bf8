/* SPDX-License-Identifier: Apache-2.0 */

/* The keys and signatures of cls, and the messages that enrol and renew them. */

#include "cls.h"

#include "transport/renewal.h"

void prove_cls_keys(void)
{
	const struct ioe_field key = any_input();
	struct cls_verifier verifier;
	struct cls_signer signer;

	if (any_bool()) {
		REACH(ioe_cls_verifier_load((void *)&verifier, NULL, NULL, 0, PARTS(key)) == 0);
	} else if (ioe_cls_signer_load((void *)&signer, PARTS(key)) == 0) {
		PROVE(is_signer(&signer));
		REACH(true);
	}
}

void prove_cls_signatures(void)
{
	const struct ioe_field key = any_input(), signature = any_input();
	const struct ioe_field ad = any_input(), message = any_input();
	struct ioe_identity signer;

	REACH(ioe_cls_verify((void *)any_verifier(), &signer, PARTS(key), PARTS(signature),
			     PARTS(ad), PARTS(message)) == 0);
}

void prove_cls_requests(void)
{
	const struct ioe_field master_key = any_input(), request = any_input();
	struct output response = any_output();
	struct ioe_identity identity;

	SCRAMBLE(identity);
	REACH(ioe_cls_issue(&any_rng, INTO(response), PARTS(master_key), PARTS(request),
			    &identity) == 0);
}

void prove_cls_responses(void)
{
	const struct ioe_field pending = any_input(), response = any_input();
	struct output key = any_output();

	REACH(ioe_cls_accept(INTO(key), PARTS(pending), PARTS(response)) == 0);
}

void prove_renewal_requests(void)
{
	const struct ioe_field authority = any_input(), request = any_input();
	struct output asked = any_output();
	struct ioe_identity device;

	REACH(ioe_renewal_verify((void *)any_verifier(), &device, INTO(asked), PARTS(authority),
				 PARTS(request)) == 0);
}

void prove_parcels(void)
{
	const struct ioe_field pending = any_input(), parcel = any_input();
	struct output contents = any_output();

	REACH(ioe_parcel_open(INTO(contents), PARTS(pending), PARTS(parcel)) == 0);
	PROVE(contents.len <= contents.room);
}
