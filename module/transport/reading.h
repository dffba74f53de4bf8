/* SPDX-License-Identifier: Apache-2.0 */

/* The fields by which a gateway knows a reading again. These calls verify nothing. */

#ifndef IOE_TRANSPORT_READING_H_
#define IOE_TRANSPORT_READING_H_

#include <ioe/transport.h>

#include "wire/record.h"

/*
 * A node puts this before a signed reading, and signs it as the associated data, if it sends that
 * again to another gateway, or lacks the bulletin that its gateway has announced.
 */
struct ioe_reading_note {
	uint8_t header[IOE_HEADER_SIZE];
	/* Those that it first had, which keep its receipt the same; or zeros. */
	uint8_t epoch[8];
	uint8_t counter[4];
	uint8_t bulletin[4];
};

static inline size_t ioe_note_len(const uint8_t *message, size_t len)
{
	return len > sizeof(struct ioe_reading_note) && message[0] == IOE_TYPE_READING_WITH_NOTE
		       ? sizeof(struct ioe_reading_note)
		       : 0;
}

struct ioe_reading_parts {
	uint64_t epoch;
	/* 0 if it is anonymous, and then the payload is empty too. */
	uint32_t counter;
	/* A signer's ID and PK, or an anonymous reading's g'. */
	struct ioe_field source;
	struct ioe_field payload;
};

int ioe_signed_reading_parts(const struct ioe_cls_verifier *verifier,
			     struct ioe_reading_parts *parts, const uint8_t *reading, size_t len);
int ioe_anonymous_reading_parts(struct ioe_reading_parts *parts, const uint8_t *reading,
				size_t len);

#endif /* IOE_TRANSPORT_READING_H_ */
