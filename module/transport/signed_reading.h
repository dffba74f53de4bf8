/* SPDX-License-Identifier: Apache-2.0 */

/* Signed readings under either scheme. <ioe/transport.h> has those of cls. */

#ifndef IOE_TRANSPORT_SIGNED_READING_H_
#define IOE_TRANSPORT_SIGNED_READING_H_

#include "transport/reading.h"
#include "transport/statement.h"

int ioe_signed_reading_state(struct ioe_statement *statement, uint64_t epoch, uint32_t counter,
			     struct ioe_field ad, struct ioe_field payload);
/* The first verifies nothing, the second does not detect a replay, and the third does both. */
int ioe_signed_reading_parts(const struct ioe_verifier *verifier, struct ioe_reading_parts *parts,
			     struct ioe_field reading);
int ioe_signed_reading_check(const struct ioe_verifier *verifier, struct ioe_identity *sender,
			     struct ioe_field ad, struct ioe_field reading);
int ioe_signed_reading_take(const struct ioe_verifier *verifier, struct ioe_replay_cache *cache,
			    struct ioe_identity *sender, uint8_t *payload, size_t *payload_len,
			    struct ioe_field ad, struct ioe_field reading);

#endif /* IOE_TRANSPORT_SIGNED_READING_H_ */
