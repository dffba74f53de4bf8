/* SPDX-License-Identifier: Apache-2.0 */

/* What the files of the model share. */

#ifndef IOE_MESH_NODE_H_
#define IOE_MESH_NODE_H_

#include <ioe/fragment.h>
#include <ioe/mesh.h>

#include "wire/try.h"

#define MESSAGE_MAX CONFIG_IOE_MESH_MESSAGE_SIZE

/* A message's first byte, from docs/formats.md. */
enum message_type {
	TYPE_CLS_HANDSHAKE = 0x1a,
	TYPE_REPORT = 0x2a,
	TYPE_REPORT_TO_SEVERAL = 0x2b,
	TYPE_IDKA_HANDSHAKE = 0x38,
	TYPE_SESSION = 0x48,
	TYPE_BULLETIN = 0x58,
	TYPE_EPOCH = 0x59,
	TYPE_READING = 0x5a,
	TYPE_PARCEL = 0x69,
	TYPE_QUERY = 0x6a,
};

static inline bool is_report(struct ioe_bytes message)
{
	return message.len > 0 &&
	       (message.data[0] == TYPE_REPORT || message.data[0] == TYPE_REPORT_TO_SEVERAL);
}

/* The first byte of a session's plaintext. */
enum content {
	CONTENT_PRIVATE = 0,
	CONTENT_TO_FORWARD = 1,
};

/* NULL until the start. */
extern const struct ioe_mesh_config *ioe_mesh_config;

/* Wakes the model's thread. */
extern struct k_sem ioe_mesh_wake;

/* receive.c. It works in `plaintext`, and wipes it. */
void ioe_receive_message(uint8_t plaintext[MESSAGE_MAX], struct ioe_fragment_origin origin,
			 struct ioe_bytes message);

#endif /* IOE_MESH_NODE_H_ */
