/* SPDX-License-Identifier: Apache-2.0 */

/* What an enrolled sender tells one device, or all whose names begin alike. */

#ifndef IOE_TRANSPORT_COMMAND_H_
#define IOE_TRANSPORT_COMMAND_H_

#include <ioe/cls.h>

#include "wire/record.h"

struct ioe_verifier;

struct ioe_command {
	/* When it was made: the Unix time, and below that 32 bits of the second. */
	uint64_t serial;
	uint32_t expires;
	bool is_prefix;
	/* The bytes of a name, or of its start. */
	struct ioe_field target;
	struct ioe_field payload;
};

int ioe_command_sign(const struct ioe_cls_signer *signer, const struct ioe_rng *rng,
		     uint8_t *message, size_t *message_len, const struct ioe_command *command);
int ioe_command_sign_pqid(const uint8_t *login_key, size_t login_key_len, const struct ioe_rng *rng,
			  uint8_t *message, size_t *message_len, const struct ioe_command *command);
/* It checks the signature and the sender's standing, and no more. The fields lie in the message. */
int ioe_command_verify(const struct ioe_verifier *verifier, struct ioe_identity *sender,
		       struct ioe_command *command, const uint8_t *message, size_t message_len);
bool ioe_command_is_for(const struct ioe_command *command, const struct ioe_identity *device);

#endif /* IOE_TRANSPORT_COMMAND_H_ */
