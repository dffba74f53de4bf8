/* SPDX-License-Identifier: Apache-2.0 */

#include "transport/lasting.h"

#include <string.h>

#include "arch/bytes.h"
#include "schemes/checks.h"
#include "schemes/hash.h"
#include "schemes/session/session.h"
#include "transport/statement.h"

#define TAG_SIZE 16

static const struct ioe_domain domain = {"lasting", NULL, IOE_SHA256_SIZE};

/* The peer's authority and ID follow. */
struct fields {
	uint8_t header[IOE_HEADER_SIZE];
	uint8_t id[IOE_LASTING_ID_SIZE];
	uint8_t sending[IOE_SHA256_SIZE];
	uint8_t receiving[IOE_SHA256_SIZE];
	uint8_t highest[4];
	uint8_t seen[8];
	uint8_t suite;
	uint8_t authority_len;
};

/* The ciphertext follows. */
struct head {
	uint8_t header[IOE_HEADER_SIZE];
	uint8_t id[IOE_LASTING_ID_SIZE];
	uint8_t counter[4];
	uint8_t tag[TAG_SIZE];
};

_Static_assert(sizeof(struct head) == IOE_LASTING_OVERHEAD &&
		       sizeof(struct fields) + 1 + IOE_CLS_SCALAR_MAX_SIZE + IOE_IDENTITY_MAX_SIZE +
				       IOE_CHECKSUM_SIZE ==
			       IOE_LASTING_RECORD_MAX,
	       "layout");

static int derive_key(uint8_t *out, const struct ioe_aead_key *key)
{
	return ioe_hash(&domain, out, "key", IOE_FIELDS({(const uint8_t *)key, sizeof(*key)}));
}

IOE_SECRET_FRAME static int derive(struct ioe_lasting *lasting, const struct session *session)
{
	const struct policy_peer *peer = &session->peer;
	struct fields *fields = (struct fields *)lasting->bytes;
	uint8_t both[IOE_SHA256_SIZE];

	*fields = (struct fields){.suite = peer->suite, .authority_len = peer->authority_len};
	(void)ioe_record_start(lasting->bytes, IOE_TYPE_STORED_SESSION, 1);
	IOE_TRY(derive_key(fields->sending, &session->sending));
	IOE_TRY(derive_key(fields->receiving, &session->receiving));
	for (size_t i = 0; i < sizeof(both); i++) {
		both[i] = fields->sending[i] ^ fields->receiving[i];
	}
	IOE_TRY(ioe_hash_to_bytes(&domain, fields->id, sizeof(fields->id), "id",
				  IOE_FIELDS({both, sizeof(both)})));
	ioe_declassify(fields->id, sizeof(fields->id));

	uint8_t *end = ioe_append(lasting->bytes + sizeof(*fields),
				  (struct ioe_field){peer->authority, peer->authority_len});

	end = ioe_append(end, ioe_kept(&peer->id));
	lasting->len = ioe_record_seal(lasting->bytes, (size_t)(end - lasting->bytes));
	return 0;
}

int ioe_lasting_derive(struct ioe_lasting *lasting, const struct ioe_session *session)
{
	return ioe_clear_stack(SESSION_DEPTH, derive(lasting, (const struct session *)session));
}

IOE_SECRET_FRAME static int check(const struct ioe_lasting *lasting,
				  const struct ioe_policy *policy, struct ioe_identity *identity)
{
	const struct fields *fields = (const struct fields *)lasting->bytes;
	struct policy_peer peer = {0};
	struct ioe_reader reader;

	ioe_read_start(&reader, IOE_TYPE_STORED_SESSION, 1, lasting->bytes, lasting->len);
	if (ioe_read(&reader, sizeof(*fields) - IOE_HEADER_SIZE) == NULL ||
	    fields->authority_len > sizeof(peer.authority)) {
		return IOE_ERR_CORRUPT;
	}

	const struct ioe_field authority = ioe_read_field(&reader, fields->authority_len);
	const struct ioe_field id = ioe_read_identity(&reader);

	IOE_TRY(ioe_read_end(&reader) == 0 ? 0 : IOE_ERR_CORRUPT);
	peer.suite = fields->suite;
	peer.authority_len = fields->authority_len;
	ioe_append(peer.authority, authority);
	ioe_keep(&peer.id, id);
	ioe_identity_decode(identity, id);
	return ioe_policy_admit_peer(policy, &peer);
}

int ioe_lasting_check(const struct ioe_lasting *lasting, const struct ioe_policy *policy,
		      struct ioe_identity *peer)
{
	return ioe_clear_stack(SESSION_DEPTH, check(lasting, policy, peer));
}

static int make_tag(uint8_t *tag, const uint8_t *key, const struct head *head,
		    struct ioe_field plaintext)
{
	return ioe_hash_to_bytes(&domain, tag, TAG_SIZE, "tag",
				 IOE_FIELDS({key, IOE_SHA256_SIZE},
					    {(const uint8_t *)head, sizeof(*head) - TAG_SIZE},
					    plaintext));
}

static int apply_stream(uint8_t *out, const uint8_t *key, const uint8_t *tag, struct ioe_field in)
{
	IOE_TRY(ioe_hash_to_bytes(&domain, out, in.len, "stream",
				  IOE_FIELDS({key, IOE_SHA256_SIZE}, {tag, TAG_SIZE})));
	for (size_t i = 0; i < in.len; i++) {
		out[i] ^= in.data[i];
	}
	return 0;
}

IOE_SECRET_FRAME static int seal(const struct fields *own, uint8_t *message, size_t *message_len,
				 uint32_t counter, struct ioe_field plaintext)
{
	struct head *head = (struct head *)message;
	const size_t size = sizeof(*head) + plaintext.len;

	IOE_TRY(ioe_input_check(plaintext.data, plaintext.len, IOE_LASTING_PLAINTEXT_MAX));
	IOE_TRY(ioe_output_check(message, message_len, size));
	memcpy(ioe_record_start(message, IOE_TYPE_SEALED_MESSAGE, 1), own->id, sizeof(own->id));
	ioe_put_be32(head->counter, counter);
	IOE_TRY(make_tag(head->tag, own->sending, head, plaintext));
	IOE_TRY(apply_stream(message + sizeof(*head), own->sending, head->tag, plaintext));
	ioe_declassify(message, size);
	*message_len = size;
	return 0;
}

int ioe_lasting_seal(const struct ioe_lasting *lasting, uint8_t *message, size_t *message_len,
		     uint32_t counter, struct ioe_field plaintext)
{
	return ioe_clear_stack(SESSION_DEPTH, seal((const struct fields *)lasting->bytes, message,
						   message_len, counter, plaintext));
}

static int decrypt(const struct fields *own, uint8_t *plaintext, const struct head *head,
		   struct ioe_field c)
{
	uint8_t tag[TAG_SIZE];

	IOE_TRY(apply_stream(plaintext, own->receiving, head->tag, c));
	IOE_TRY(make_tag(tag, own->receiving, head, (struct ioe_field){plaintext, c.len}));
	return ioe_reveal(ioe_bytes_equal(tag, head->tag, TAG_SIZE)) ? 0 : IOE_ERR_FORGED;
}

IOE_SECRET_FRAME static int unseal(struct ioe_lasting *lasting, uint8_t *plaintext,
				   size_t *plaintext_len, struct ioe_field message)
{
	struct fields *own = (struct fields *)lasting->bytes;
	struct ioe_window window = {ioe_get_be64(own->seen), ioe_get_be32(own->highest)};
	const struct head *head = (const struct head *)message.data;
	struct ioe_reader reader;

	ioe_read_start(&reader, IOE_TYPE_SEALED_MESSAGE, 1, message.data, message.len);
	(void)ioe_read(&reader, sizeof(*head) - IOE_HEADER_SIZE);

	const struct ioe_field c = ioe_read_rest(&reader, 0);

	IOE_TRY(reader.error);
	IOE_TRY(ioe_input_check(c.data, c.len, IOE_LASTING_PLAINTEXT_MAX));
	IOE_TRY(ioe_output_check(plaintext, plaintext_len, c.len));

	int err = decrypt(own, plaintext, head, c);

	err = err != 0 ? err : ioe_window_check(&window, ioe_get_be32(head->counter));
	if (err != 0) {
		ioe_wipe(plaintext, c.len);
		return err;
	}
	ioe_window_mark(&window, ioe_get_be32(head->counter));
	ioe_put_be32(own->highest, window.highest);
	ioe_put_be64(own->seen, window.seen);
	(void)ioe_record_seal(lasting->bytes, lasting->len - IOE_CHECKSUM_SIZE);
	*plaintext_len = c.len;
	return 0;
}

int ioe_lasting_open(struct ioe_lasting *lasting, uint8_t *plaintext, size_t *plaintext_len,
		     struct ioe_field message)
{
	return ioe_clear_stack(SESSION_DEPTH, unseal(lasting, plaintext, plaintext_len, message));
}

bool ioe_lasting_is_post_quantum(const struct ioe_lasting *lasting)
{
	return suite_is_post_quantum(((const struct fields *)lasting->bytes)->suite);
}

uint32_t ioe_lasting_highest(const struct ioe_lasting *lasting)
{
	return ioe_get_be32(((const struct fields *)lasting->bytes)->highest);
}
