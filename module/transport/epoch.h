/* SPDX-License-Identifier: Apache-2.0 */

/* Announcements that also sign where their gateway is, for nodes on a link with many senders. */

#ifndef IOE_TRANSPORT_EPOCH_H_
#define IOE_TRANSPORT_EPOCH_H_

#include <ioe/transport.h>

#include "transport/statement.h"

struct ioe_announcement_parts {
	struct ioe_announcement news;
	bool is_addressed;
	/* 0 if the gateway has none. */
	uint16_t address;
	/* The record of a further gateway, or empty. The first one's is in the bulletin. */
	struct ioe_field destination;
	/* Not for announcing. */
	struct ioe_field identity;
};

void ioe_announcement_state(struct ioe_statement *statement,
			    const struct ioe_announcement_parts *parts);
/* Of either kind. It verifies nothing. */
int ioe_announcement_read(const struct ioe_verifier *verifier, struct ioe_announcement_parts *parts,
			  struct ioe_field announcement);
/* ioe_epoch_accept() under either scheme, for the encoded ID of a gateway. */
int ioe_announcement_accept(const struct ioe_verifier *verifier, struct ioe_announcement *known,
			    struct ioe_field gateway, struct ioe_field announcement);

#endif /* IOE_TRANSPORT_EPOCH_H_ */
