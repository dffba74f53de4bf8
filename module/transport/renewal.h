/* SPDX-License-Identifier: Apache-2.0 */

/* The request that the service makes. It has a date, by which a gateway tells it from a replay. */

#ifndef IOE_TRANSPORT_RENEWAL_H_
#define IOE_TRANSPORT_RENEWAL_H_

#include <ioe/renewal.h>

#include "wire/record.h"

struct ioe_renewal_details {
	bool is_dated;
	uint32_t time;
	/* Whether it lacks something other than a later expiry. */
	bool lacks_keys;
	/* Whether it asks for what would make it post-quantum, and has room for that. */
	bool moves_over;
	/* It may lie anywhere in the request's own buffer. */
	struct ioe_field login_request;
};

int ioe_renewal_request_with(const struct ioe_cls_signer *signer, const struct ioe_rng *rng,
			     uint8_t *request, size_t *request_len, struct ioe_field authority,
			     struct ioe_field pending, const struct ioe_renewal_details *details);
/* Of either kind. It verifies nothing. */
int ioe_renewal_read(struct ioe_renewal_details *details, const uint8_t *request, size_t len);

#endif /* IOE_TRANSPORT_RENEWAL_H_ */
