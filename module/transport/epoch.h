/* SPDX-License-Identifier: Apache-2.0 */

/* Announcements that also sign where their gateway is, for nodes on a link with many senders. */

#ifndef IOE_TRANSPORT_EPOCH_H_
#define IOE_TRANSPORT_EPOCH_H_

#include <ioe/transport.h>

#include "wire/record.h"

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

int ioe_announcement_make(const struct ioe_cls_signer *gateway, const struct ioe_rng *rng,
			  uint8_t *announcement, size_t *announcement_len,
			  const struct ioe_announcement_parts *parts);
/* Of either kind. It verifies nothing. */
int ioe_announcement_read(const struct ioe_cls_verifier *verifier,
			  struct ioe_announcement_parts *parts, struct ioe_field announcement);

#endif /* IOE_TRANSPORT_EPOCH_H_ */
