/* SPDX-License-Identifier: Apache-2.0 */

#include "transport/command.h"

#include <string.h>

#include "arch/bytes.h"
#include "transport/statement.h"

struct head {
	uint8_t serial[8];
	uint8_t expires[4];
	uint8_t is_prefix;
	uint8_t target_len;
};

static int state(struct ioe_statement *statement, const struct ioe_command *command)
{
	struct head *head = (struct head *)statement->head;

	*statement = (struct ioe_statement){.type = IOE_TYPE_COMMAND,
					    .purpose = CLS_PURPOSE_COMMAND,
					    .head_len = sizeof(*head),
					    .target = command->target,
					    .body = command->payload};
	ioe_put_be64(head->serial, command->serial);
	ioe_put_be32(head->expires, command->expires);
	head->is_prefix = command->is_prefix;
	head->target_len = (uint8_t)command->target.len;
	return ioe_input_check(command->target.data, command->target.len, IOE_NAME_MAX);
}

#ifdef CONFIG_IOE_CLS
IOE_SECRET_FRAME static int sign(const struct ioe_cls_signer *signer, const struct ioe_rng *rng,
				 uint8_t *message, size_t *message_len,
				 const struct ioe_command *command)
{
	struct ioe_statement statement;

	IOE_TRY(state(&statement, command));
	return ioe_statement_sign_cls(signer, rng, message, message_len, &statement);
}

int ioe_command_sign(const struct ioe_cls_signer *signer, const struct ioe_rng *rng,
		     uint8_t *message, size_t *message_len, const struct ioe_command *command)
{
	return ioe_clear_stack(CLS_DEPTH, sign(signer, rng, message, message_len, command));
}
#endif

#ifdef CONFIG_IOE_PQID
int ioe_command_sign_pqid(const uint8_t *login_key, size_t login_key_len, const struct ioe_rng *rng,
			  uint8_t *message, size_t *message_len, const struct ioe_command *command)
{
	struct ioe_statement statement;

	IOE_TRY(state(&statement, command));
	return ioe_statement_sign_pqid((struct ioe_field){login_key, login_key_len}, rng, message,
				       message_len, &statement);
}
#endif

int ioe_command_verify(const struct ioe_verifier *verifier, struct ioe_identity *sender,
		       struct ioe_command *command, const uint8_t *message, size_t message_len)
{
	const struct ioe_field whole = {message, message_len};
	struct ioe_reader reader;
	struct cls_claim claim;

	IOE_TRY(statement_start(verifier, &reader, IOE_TYPE_COMMAND, whole));

	const struct head *head = (const struct head *)ioe_read(&reader, sizeof(*head));

	IOE_TRY(reader.error);
	IOE_TRY(head->is_prefix <= 1 ? 0 : IOE_ERR_ENCODING);
	*command = (struct ioe_command){.serial = ioe_get_be64(head->serial),
					.expires = ioe_get_be32(head->expires),
					.is_prefix = head->is_prefix != 0,
					.target = ioe_read_field(&reader, head->target_len)};
	command->payload = statement_read(verifier, &reader, &claim);
	IOE_TRY(reader.error);
	IOE_TRY(statement_check(verifier, &claim, CLS_PURPOSE_COMMAND, (struct ioe_field){0},
				whole));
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
