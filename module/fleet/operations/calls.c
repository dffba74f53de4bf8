/* SPDX-License-Identifier: Apache-2.0 */

#include <ioe/calls.h>

#include "wire/try.h"

/* Where the parts of a reply go. */
struct results {
	uint8_t *data;
	size_t *len;
	uint32_t *value;
	struct ioe_identity *identity;
};

#define REQUEST(name, ...)                                                                         \
	&(const struct ioe_request)                                                                \
	{                                                                                          \
		.op = IOE_OP_##name, __VA_ARGS__                                                   \
	}
#define RESULTS(...)                                                                               \
	&(const struct results)                                                                    \
	{                                                                                          \
		__VA_ARGS__                                                                        \
	}
#define NO_RESULTS RESULTS(0)

static int call(const struct ioe_service *service, const struct ioe_request *request,
		const struct results *to)
{
	if (service == NULL || (to->data == NULL) != (to->len == NULL)) {
		return IOE_ERR_ARGUMENT;
	}

	struct ioe_reply reply = {.data = to->data, .len = to->len != NULL ? *to->len : 0};

	IOE_TRY(service->call(service->context, request, &reply));
	if (to->len != NULL) {
		*to->len = reply.len;
	}
	if (to->value != NULL) {
		*to->value = reply.value;
	}
	if (to->identity != NULL) {
		*to->identity = reply.identity;
	}
	return 0;
}

int ioe_service_import(const struct ioe_service *service, ioe_handle key, struct ioe_bytes record)
{
	return call(service, REQUEST(IMPORT, .key = key, .data = record), NO_RESULTS);
}

int ioe_service_import_bls_peer(const struct ioe_service *service, ioe_handle key,
				enum ioe_bls_suite suite, struct ioe_bytes public_key,
				struct ioe_bytes proof)
{
	return call(service,
		    REQUEST(IMPORT_BLS_PEER, .key = key, .value = suite, .public_key = public_key,
			    .signature = proof),
		    NO_RESULTS);
}

int ioe_service_generate_bls(const struct ioe_service *service, ioe_handle key,
			     enum ioe_bls_suite suite)
{
	return call(service, REQUEST(GENERATE_BLS, .key = key, .value = suite), NO_RESULTS);
}

int ioe_service_generate_receiver(const struct ioe_service *service, ioe_handle key)
{
	return call(service, REQUEST(GENERATE_RECEIVER, .key = key), NO_RESULTS);
}

int ioe_service_enrol_begin(const struct ioe_service *service, ioe_handle key, ioe_handle issuer,
			    uint8_t *request, size_t *request_len, struct ioe_bytes name,
			    struct ioe_bytes rest_of_id)
{
	return call(
		service,
		REQUEST(ENROL_BEGIN, .key = key, .peer = issuer, .name = name, .data = rest_of_id),
		RESULTS(.data = request, .len = request_len));
}

int ioe_service_enrol_finish(const struct ioe_service *service, ioe_handle key,
			     struct ioe_bytes response)
{
	return call(service, REQUEST(ENROL_FINISH, .key = key, .data = response), NO_RESULTS);
}

int ioe_service_destroy(const struct ioe_service *service, ioe_handle key)
{
	return call(service, REQUEST(DESTROY, .key = key), NO_RESULTS);
}

int ioe_service_lock(const struct ioe_service *service)
{
	return call(service, REQUEST(LOCK, .key = 0), NO_RESULTS);
}

int ioe_service_erase(const struct ioe_service *service)
{
	return call(service, REQUEST(ERASE, .key = 0), NO_RESULTS);
}

int ioe_service_describe(const struct ioe_service *service, ioe_handle key, uint32_t *type)
{
	return call(service, REQUEST(DESCRIBE, .key = key), RESULTS(.value = type));
}

int ioe_service_public_key(const struct ioe_service *service, ioe_handle key, uint8_t *public_key,
			   size_t *public_key_len)
{
	return call(service, REQUEST(PUBLIC_KEY, .key = key),
		    RESULTS(.data = public_key, .len = public_key_len));
}

int ioe_service_export(const struct ioe_service *service, ioe_handle key, uint8_t *record,
		       size_t *record_len)
{
	return call(service, REQUEST(EXPORT, .key = key),
		    RESULTS(.data = record, .len = record_len));
}

int ioe_service_sign(const struct ioe_service *service, ioe_handle key, uint8_t *signature,
		     size_t *signature_len, struct ioe_bytes ad, struct ioe_bytes message)
{
	return call(service, REQUEST(SIGN, .key = key, .ad = ad, .data = message),
		    RESULTS(.data = signature, .len = signature_len));
}

int ioe_service_sign_dated(const struct ioe_service *service, ioe_handle key, uint8_t *signature,
			   size_t *signature_len, uint32_t time, struct ioe_bytes ad,
			   struct ioe_bytes message)
{
	return call(service, REQUEST(SIGN, .key = key, .value = time, .ad = ad, .data = message),
		    RESULTS(.data = signature, .len = signature_len));
}

int ioe_service_verify(const struct ioe_service *service, ioe_handle key,
		       struct ioe_identity *signer, struct ioe_bytes public_key,
		       struct ioe_bytes signature, struct ioe_bytes ad, struct ioe_bytes message)
{
	return call(service,
		    REQUEST(VERIFY, .key = key, .public_key = public_key, .signature = signature,
			    .ad = ad, .data = message),
		    RESULTS(.identity = signer));
}

int ioe_service_verify_dated(const struct ioe_service *service, ioe_handle authority,
			     struct ioe_identity *signer, uint32_t *time,
			     struct ioe_bytes signature, struct ioe_bytes ad,
			     struct ioe_bytes message)
{
	return call(service,
		    REQUEST(VERIFY, .key = authority, .signature = signature, .ad = ad,
			    .data = message),
		    RESULTS(.value = time, .identity = signer));
}

int ioe_service_signcrypt(const struct ioe_service *service, ioe_handle member,
			  ioe_handle destination, uint32_t count, uint8_t *message,
			  size_t *message_len, struct ioe_bytes ad, struct ioe_bytes plaintext)
{
	return call(service,
		    REQUEST(SIGNCRYPT, .key = member, .peer = destination, .value = count - 1,
			    .ad = ad, .data = plaintext),
		    RESULTS(.data = message, .len = message_len));
}

int ioe_service_unsigncrypt(const struct ioe_service *service, ioe_handle receiver,
			    ioe_handle group, uint8_t *plaintext, size_t *plaintext_len,
			    struct ioe_bytes ad, struct ioe_bytes message)
{
	return call(service,
		    REQUEST(UNSIGNCRYPT, .key = receiver, .peer = group, .ad = ad, .data = message),
		    RESULTS(.data = plaintext, .len = plaintext_len));
}

int ioe_service_connect(const struct ioe_service *service, ioe_handle key, ioe_handle anchor,
			uint32_t *channel, uint8_t *first, size_t *first_len, struct ioe_bytes name,
			struct ioe_bytes ad)
{
	return call(service, REQUEST(CONNECT, .key = key, .peer = anchor, .name = name, .ad = ad),
		    RESULTS(.data = first, .len = first_len, .value = channel));
}

int ioe_service_listen(const struct ioe_service *service, ioe_handle key, ioe_handle anchor,
		       uint32_t *channel, struct ioe_bytes ad)
{
	return call(service, REQUEST(LISTEN, .key = key, .peer = anchor, .ad = ad),
		    RESULTS(.value = channel));
}

int ioe_service_handshake(const struct ioe_service *service, ioe_handle key, uint32_t channel,
			  struct ioe_identity *peer, uint8_t *answer, size_t *answer_len,
			  struct ioe_bytes ad, struct ioe_bytes message)
{
	return call(service,
		    REQUEST(HANDSHAKE, .key = key, .value = channel, .ad = ad, .data = message),
		    RESULTS(.data = answer, .len = answer_len, .identity = peer));
}

int ioe_service_seal(const struct ioe_service *service, ioe_handle key, uint32_t channel,
		     uint8_t *message, size_t *message_len, struct ioe_bytes ad,
		     struct ioe_bytes plaintext)
{
	return call(service,
		    REQUEST(SEAL, .key = key, .value = channel, .ad = ad, .data = plaintext),
		    RESULTS(.data = message, .len = message_len));
}

int ioe_service_open(const struct ioe_service *service, ioe_handle key, uint32_t channel,
		     struct ioe_identity *sender, uint8_t *plaintext, size_t *plaintext_len,
		     struct ioe_bytes ad, struct ioe_bytes message)
{
	return call(service, REQUEST(OPEN, .key = key, .value = channel, .ad = ad, .data = message),
		    RESULTS(.data = plaintext, .len = plaintext_len, .identity = sender));
}

int ioe_service_close(const struct ioe_service *service, ioe_handle key, uint32_t channel)
{
	return call(service, REQUEST(CLOSE, .key = key, .value = channel), NO_RESULTS);
}

int ioe_service_set_time(const struct ioe_service *service, uint32_t time)
{
	return call(service, REQUEST(SET_TIME, .value = time), NO_RESULTS);
}

int ioe_service_apply_bulletin(const struct ioe_service *service, ioe_handle issuer,
			       uint32_t *number, struct ioe_bytes bulletin)
{
	return call(service, REQUEST(APPLY_BULLETIN, .key = issuer, .data = bulletin),
		    RESULTS(.value = number));
}

int ioe_service_get_bulletin(const struct ioe_service *service, ioe_handle key, uint32_t *number,
			     uint8_t *bulletin, size_t *bulletin_len)
{
	return call(service, REQUEST(GET_BULLETIN, .key = key),
		    RESULTS(.data = bulletin, .len = bulletin_len, .value = number));
}

int ioe_service_status(const struct ioe_service *service, ioe_handle key, struct ioe_status *status)
{
	return call(service, REQUEST(STATUS, .key = key),
		    RESULTS(.data = (uint8_t *)status, .len = &(size_t){sizeof(*status)}));
}

int ioe_service_random(const struct ioe_service *service, ioe_handle key, uint8_t *out, size_t len)
{
	return call(service, REQUEST(RANDOM, .key = key), RESULTS(.data = out, .len = &len));
}

int ioe_service_announce_epoch(const struct ioe_service *service, ioe_handle key,
			       uint8_t *announcement, size_t *announcement_len)
{
	return call(service, REQUEST(ANNOUNCE_EPOCH, .key = key),
		    RESULTS(.data = announcement, .len = announcement_len));
}

int ioe_service_accept_epoch(const struct ioe_service *service, ioe_handle authority,
			     uint32_t address, struct ioe_bytes gateway_name,
			     struct ioe_bytes announcement)
{
	return call(service,
		    REQUEST(ACCEPT_EPOCH, .key = authority, .value = address, .name = gateway_name,
			    .data = announcement),
		    NO_RESULTS);
}

int ioe_service_sign_reading(const struct ioe_service *service, ioe_handle key, uint8_t *reading,
			     size_t *reading_len, struct ioe_bytes ad, struct ioe_bytes payload)
{
	return call(service, REQUEST(SIGN_READING, .key = key, .ad = ad, .data = payload),
		    RESULTS(.data = reading, .len = reading_len));
}

int ioe_service_verify_reading(const struct ioe_service *service, ioe_handle authority,
			       struct ioe_identity *sender, uint32_t *must_announce,
			       uint8_t *payload, size_t *payload_len, struct ioe_bytes ad,
			       struct ioe_bytes reading)
{
	return call(service, REQUEST(VERIFY_READING, .key = authority, .ad = ad, .data = reading),
		    RESULTS(.data = payload, .len = payload_len, .value = must_announce,
			    .identity = sender));
}

int ioe_service_signcrypt_reading(const struct ioe_service *service, ioe_handle member,
				  ioe_handle destination, uint32_t count, uint8_t *reading,
				  size_t *reading_len, struct ioe_bytes ad,
				  struct ioe_bytes payload)
{
	return call(service,
		    REQUEST(SIGNCRYPT_READING, .key = member, .peer = destination,
			    .value = count - 1, .ad = ad, .data = payload),
		    RESULTS(.data = reading, .len = reading_len));
}

int ioe_service_unsigncrypt_reading(const struct ioe_service *service, ioe_handle receiver,
				    ioe_handle group, uint32_t *must_announce, uint8_t *payload,
				    size_t *payload_len, struct ioe_bytes ad,
				    struct ioe_bytes reading)
{
	return call(service,
		    REQUEST(UNSIGNCRYPT_READING, .key = receiver, .peer = group, .ad = ad,
			    .data = reading),
		    RESULTS(.data = payload, .len = payload_len, .value = must_announce));
}

int ioe_service_request_renewal(const struct ioe_service *service, uint8_t *request,
				size_t *request_len, bool anyway)
{
	return call(service, REQUEST(REQUEST_RENEWAL, .value = anyway),
		    RESULTS(.data = request, .len = request_len));
}

int ioe_service_accept_renewal(const struct ioe_service *service, struct ioe_bytes parcel)
{
	return call(service, REQUEST(ACCEPT_RENEWAL, .data = parcel), NO_RESULTS);
}

int ioe_service_choose_gateway(const struct ioe_service *service, uint32_t address)
{
	return call(service, REQUEST(CHOOSE_GATEWAY, .value = address), NO_RESULTS);
}

int ioe_service_request_annex(const struct ioe_service *service, ioe_handle key, uint8_t *query,
			      size_t *query_len)
{
	return call(service, REQUEST(REQUEST_ANNEX, .key = key),
		    RESULTS(.data = query, .len = query_len));
}

int ioe_service_apply_annex(const struct ioe_service *service, struct ioe_bytes annex)
{
	return call(service, REQUEST(APPLY_ANNEX, .data = annex), NO_RESULTS);
}

int ioe_service_sign_compact(const struct ioe_service *service, ioe_handle key, uint8_t *reading,
			     size_t *reading_len, struct ioe_bytes payload)
{
	return call(service, REQUEST(SIGN_COMPACT, .key = key, .data = payload),
		    RESULTS(.data = reading, .len = reading_len));
}

int ioe_service_keep_session(const struct ioe_service *service, ioe_handle key, uint32_t channel)
{
	return call(service, REQUEST(KEEP_SESSION, .key = key, .value = channel), NO_RESULTS);
}

int ioe_service_seal_lasting(const struct ioe_service *service, uint8_t *message,
			     size_t *message_len, struct ioe_bytes plaintext)
{
	return call(service, REQUEST(SEAL_LASTING, .data = plaintext),
		    RESULTS(.data = message, .len = message_len));
}

int ioe_service_open_lasting(const struct ioe_service *service, struct ioe_identity *sender,
			     uint8_t *plaintext, size_t *plaintext_len, struct ioe_bytes message)
{
	return call(service, REQUEST(OPEN_LASTING, .data = message),
		    RESULTS(.data = plaintext, .len = plaintext_len, .identity = sender));
}

int ioe_service_apply_notice(const struct ioe_service *service, ioe_handle key,
			     struct ioe_bytes notice)
{
	return call(service, REQUEST(APPLY_NOTICE, .key = key, .data = notice), NO_RESULTS);
}

int ioe_service_accept_command(const struct ioe_service *service, ioe_handle authority,
			       ioe_handle key, uint32_t rights, struct ioe_identity *sender,
			       uint8_t *payload, size_t *payload_len, struct ioe_bytes command)
{
	return call(service,
		    REQUEST(ACCEPT_COMMAND, .key = authority, .peer = key, .value = rights,
			    .data = command),
		    RESULTS(.data = payload, .len = payload_len, .identity = sender));
}
