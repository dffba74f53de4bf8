/* SPDX-License-Identifier: Apache-2.0 */

#include "transport/command.h"

#include <string.h>

#include "arch/bytes.h"
#include "schemes/cls/sign.h"
#include "schemes/cls/verify.h"

struct head {
	uint8_t serial[8];
	uint8_t expires[4];
	uint8_t is_prefix;
	uint8_t target_len;
};

IOE_SECRET_FRAME static int sign(const struct cls_signer *signer, const struct ioe_rng *rng,
				 uint8_t *message, size_t *message_len,
				 const struct ioe_command *command)
{
	struct head head = {.is_prefix = command->is_prefix,
			    .target_len = (uint8_t)command->target.len};
	const size_t signed_len = IOE_HEADER_SIZE + sizeof(head) + command->target.len +
				  cls_signer_size(signer) + command->payload.len;
	const size_t size = signed_len + cls_signature_size(signer->suite);

	IOE_TRY(ioe_input_check(command->target.data, command->target.len, IOE_NAME_MAX));
	IOE_TRY(ioe_output_check(message, message_len, size));
	ioe_put_be64(head.serial, command->serial);
	ioe_put_be32(head.expires, command->expires);
	ioe_record_write(message, IOE_TYPE_COMMAND, signer->suite->id,
			 IOE_FIELDS({(const uint8_t *)&head, sizeof(head)}, command->target,
				    CLS_SIGNER_FIELDS(signer), command->payload));
	IOE_TRY(ioe_cls_sign_object(signer, rng, CLS_PURPOSE_COMMAND, (struct ioe_field){0},
				    message, signed_len));
	*message_len = size;
	return 0;
}

int ioe_command_sign(const struct ioe_cls_signer *signer, const struct ioe_rng *rng,
		     uint8_t *message, size_t *message_len, const struct ioe_command *command)
{
	return ioe_clear_stack(CLS_DEPTH, sign((const struct cls_signer *)signer, rng, message,
					       message_len, command));
}

int ioe_command_verify(const struct ioe_cls_verifier *verifier, struct ioe_identity *sender,
		       struct ioe_command *command, const uint8_t *message, size_t message_len)
{
	const struct cls_verifier *state = (const struct cls_verifier *)verifier;
	struct ioe_reader reader;
	struct cls_claim claim;

	IOE_TRY(ioe_cls_read_start(state, &reader, IOE_TYPE_COMMAND, message, message_len));

	const struct head *head = (const struct head *)ioe_read(&reader, sizeof(*head));

	IOE_TRY(reader.error);
	IOE_TRY(head->is_prefix <= 1 ? 0 : IOE_ERR_ENCODING);
	*command = (struct ioe_command){.serial = ioe_get_be64(head->serial),
					.expires = ioe_get_be32(head->expires),
					.is_prefix = head->is_prefix != 0,
					.target = ioe_read_field(&reader, head->target_len)};
	ioe_cls_read_signer(state->suite, &reader, &claim);
	command->payload = ioe_read_rest(&reader, cls_signature_size(state->suite));
	IOE_TRY(reader.error);
	IOE_TRY(ioe_cls_hash_object(state, &claim, CLS_PURPOSE_COMMAND, (struct ioe_field){0},
				    (struct ioe_field){message, message_len}));
	IOE_TRY(ioe_cls_check(state, &claim));
	ioe_identity_decode(sender, claim.id);
	return 0;
}

bool ioe_command_is_for(const struct ioe_command *command, const struct ioe_identity *device)
{
	const struct ioe_field target = command->target;

	return (command->is_prefix ? target.len <= device->name_len
				   : target.len == device->name_len) &&
	       memcmp(target.data, device->name, target.len) == 0;
}
