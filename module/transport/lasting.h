/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A session that is kept as a record, and so outlasts a restart. A store can fall back to an
 * earlier state, so its cipher has a synthetic IV: a counter that repeats gives away no secret.
 */

#ifndef IOE_TRANSPORT_LASTING_H_
#define IOE_TRANSPORT_LASTING_H_

#include <ioe/cls.h>
#include <ioe/session.h>

#include "wire/record.h"

#define IOE_LASTING_ID_SIZE       4
#define IOE_LASTING_OVERHEAD      27
#define IOE_LASTING_PLAINTEXT_MAX 8192U
#define IOE_LASTING_RECORD_MAX    (90 + IOE_CLS_SCALAR_MAX_SIZE + IOE_IDENTITY_MAX_SIZE)

/* Secret. Its id follows its header, as it does in each message. */
struct ioe_lasting {
	size_t len;
	uint8_t bytes[IOE_LASTING_RECORD_MAX];
};

int ioe_lasting_derive(struct ioe_lasting *lasting, const struct ioe_session *session);
/* Whether the record is sound, and the policy still admits its peer. */
int ioe_lasting_check(const struct ioe_lasting *lasting, const struct ioe_policy *policy,
		      struct ioe_identity *peer);

/* These take a record that passed the check, and an output that is apart from the input. */
int ioe_lasting_seal(const struct ioe_lasting *lasting, uint8_t *message, size_t *message_len,
		     uint32_t counter, struct ioe_field plaintext);
/* It marks the counter in the record, which must be stored before the plaintext is used. */
int ioe_lasting_open(struct ioe_lasting *lasting, uint8_t *plaintext, size_t *plaintext_len,
		     struct ioe_field message);
/* Whether a pqid login made it. */
bool ioe_lasting_is_post_quantum(const struct ioe_lasting *lasting);
uint32_t ioe_lasting_highest(const struct ioe_lasting *lasting);

#endif /* IOE_TRANSPORT_LASTING_H_ */
