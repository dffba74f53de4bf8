/* SPDX-License-Identifier: Apache-2.0 */

/*
 * An Arduino Uno that enrols, signs and verifies on command. gateway/ is the other end. Whoever
 * holds the serial port has the use of the key.
 *
 * The UART runs at 115,200 baud, 8N1. A command is one line, with its arguments in hex. Wait for
 * its answer before you send the next. That is "ok" with at most one value, or "error" and the
 * Linux errno number of a result in <ioe/error.h>. A boot prints one too: "error 2" means no seed.
 *
 *   seed SEED                            takes 32 fresh random bytes, once
 *   request AUTHORITY NAME               gives the request, unless there is a key
 *   accept RESPONSE                      stores the key; after a power cut, send it again
 *   public-key                           gives the public key
 *   sign MESSAGE                         gives the signature
 *   verify PUBLIC-KEY SIGNATURE MESSAGE  gives the signer's name
 *   forget                               erases the key, even if damaged, authority and seed
 *   connect NAME                         gives the first message of a handshake
 *   listen                               waits for one
 *
 * After either of the last two, only these work:
 *
 *   receive MESSAGE                      gives the handshake's message to send, if any
 *   finish                               gives the peer's name
 *   seal PLAINTEXT                       gives the message
 *   open MESSAGE                         gives the plaintext
 *   close                                wipes the session
 *
 * A message or plaintext has at most 128 bytes. With no clock, it refuses peers that expire.
 */

#include "channel.h"
#include "console.h"
#include "store.h"

#define WORDS "seed request accept public-key sign verify forget connect listen "
enum {
	SEED,
	REQUEST,
	ACCEPT,
	PUBLIC_KEY,
	SIGN,
	VERIFY,
	FORGET,
	CONNECT,
	LISTEN
};

COMMAND static int install_seed(void)
{
	uint8_t seed[IOE_AVR_SEED_SIZE];
	const size_t len = console_argument(seed, sizeof(seed));
	int err = console_end();

	if (err == 0) {
		err = len == sizeof(seed) ? ioe_avr_seed_install(STORE_SEED, seed) : IOE_ERR_LENGTH;
	}
	ioe_wipe(seed, sizeof(seed));
	return err == 0 ? store_start() : err;
}

COMMAND static int request_key(void)
{
	uint8_t authority[IOE_CLS_AUTHORITY_MAX_SIZE];
	uint8_t name[IOE_NAME_MAX];
	uint8_t pending[IOE_CLS_PENDING_MAX_SIZE];
	uint8_t request[IOE_CLS_REQUEST_MAX_SIZE];
	const size_t authority_len = console_argument(authority, sizeof(authority));
	const size_t name_len = console_argument(name, sizeof(name));
	size_t pending_len = sizeof(pending);
	size_t request_len = sizeof(request);

	TRY(console_end());
	if (store_has(STORE_KEY)) {
		return IOE_ERR_EXISTS;
	}
	TRY(ioe_cls_request(&store_rng, pending, &pending_len, request, &request_len, authority,
			    authority_len, name, name_len));

	/* In this order, a power cut cannot pair an earlier request with this authority. */
	const int err = store_write(STORE_PENDING, pending, pending_len);

	ioe_wipe(pending, sizeof(pending));
	TRY(err);
	TRY(store_write(STORE_AUTHORITY, authority, authority_len));
	return console_value(request, request_len);
}

COMMAND static int accept_key(void)
{
	struct {
		uint8_t pending[IOE_CLS_PENDING_MAX_SIZE];
		uint8_t key[IOE_CLS_KEY_MAX_SIZE];
	} secret;
	uint8_t response[IOE_CLS_RESPONSE_MAX_SIZE];
	const size_t response_len = console_argument(response, sizeof(response));
	size_t key_len = sizeof(secret.key);

	TRY(console_end());

	const int len = store_read(secret.pending, sizeof(secret.pending), STORE_PENDING);
	int err = len < 0 ? len
			  : ioe_cls_accept(secret.key, &key_len, secret.pending, (size_t)len,
					   response, response_len);

	if (err == 0) {
		err = store_write(STORE_KEY, secret.key, key_len);
	}
	if (err == 0) {
		store_erase(STORE_PENDING, STORE_KEY);
	}
	ioe_wipe(&secret, sizeof(secret));
	return err;
}

/* Answers with a signature if `signing`, and with the public key if not. */
COMMAND static int use_key(bool signing)
{
	struct ioe_cls_signer signer;
	uint8_t message[MESSAGE_MAX];
	uint8_t out[IOE_CLS_PUBLIC_KEY_MAX_SIZE + IOE_CLS_SCALAR_MAX_SIZE];
	const size_t message_len = console_argument(message, signing ? sizeof(message) : 0);
	size_t len = sizeof(out);

	TRY(console_end());
	TRY(store_load_signer(&signer));

	const int err = signing ? ioe_cls_sign(&signer, &store_rng, out, &len, NULL, 0, message,
					       message_len)
				: ioe_cls_public_key(&signer, out, &len);

	ioe_wipe(&signer, sizeof(signer));
	return err == 0 ? console_value(out, len) : err;
}

COMMAND static int verify(void)
{
	struct ioe_cls_verifier verifier;
	struct ioe_identity signer;
	uint8_t public_key[IOE_CLS_PUBLIC_KEY_MAX_SIZE];
	uint8_t signature[IOE_CLS_SIGNATURE_MAX_SIZE];
	uint8_t message[MESSAGE_MAX];
	const size_t public_key_len = console_argument(public_key, sizeof(public_key));
	const size_t signature_len = console_argument(signature, sizeof(signature));
	const size_t message_len = console_argument(message, sizeof(message));

	TRY(console_end());
	TRY(store_load_verifier(&verifier));
	TRY(ioe_cls_verify(&verifier, &signer, public_key, public_key_len, signature, signature_len,
			   NULL, 0, message, message_len));
	return console_value(signer.name, signer.name_len);
}

/* The seed goes too, since the key could be worked out from it. */
static int forget(void)
{
	TRY(console_end());

	const bool is_erased = store_erase(STORE_SEED, STORE_END);

	/* With no seed to find, this stops the random bytes. */
	return store_start() == IOE_ERR_NOT_FOUND && is_erased ? 0 : IOE_ERR_STORAGE;
}

static int run(uint8_t command)
{
	switch (command) {
	case SEED:
		return install_seed();
	case REQUEST:
		return request_key();
	case ACCEPT:
		return accept_key();
	case PUBLIC_KEY:
	case SIGN:
		return use_key(command == SIGN);
	case VERIFY:
		return verify();
	case FORGET:
		return forget();
#ifdef CONFIG_IOE_CLS_HANDSHAKE
	case CONNECT:
	case LISTEN:
		return channel_open(command == CONNECT);
#endif
	default:
		return IOE_ERR_UNSUPPORTED;
	}
}

int main(void)
{
	console_init();
	console_answer(store_start());
	for (;;) {
		console_answer(run(console_command(PSTR(WORDS))));
	}
}
