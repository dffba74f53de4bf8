/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The host's end of the Uno sample. It seeds and enrols a new board, trades signatures with it, and
 * holds an encrypted exchange. For the demonstration it is also the authority.
 */

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

#include <ioe/avr.h>

#include "gateway.h"

static struct {
	struct record master_key, pending, key, seed;
	struct ioe_cls_signer signer;
	struct ioe_handshake handshake;
	struct ioe_session session;
} secret;

static struct record authority;
static struct ioe_cls_verifier verifier;
static struct ioe_identity own, device;

static int fill_random(void *context, uint8_t *out, size_t len)
{
	(void)context;
	return getentropy(out, len);
}

const struct ioe_rng rng = {.fill = fill_random};

static void wipe_secrets(void)
{
	ioe_wipe(&secret, sizeof(secret));
}

void check(const char *what, int result)
{
	if (result != 0) {
		errx(EXIT_FAILURE, "%s: %s", what, ioe_strerror(result));
	}
}

static struct record record_of(const void *bytes, size_t len)
{
	struct record record = {.len = len};

	memcpy(record.bytes, bytes, len);
	return record;
}

static void check_equal(const char *what, const struct record *found, const void *bytes, size_t len)
{
	check(what,
	      found->len == len && memcmp(found->bytes, bytes, len) == 0 ? 0 : IOE_ERR_MISMATCH);
}

static void enrol_self(void)
{
	struct record request;
	struct record response;

	check("the authority", ioe_cls_verifier_load(&verifier, NULL, NULL, 0, IN(authority)));
	check("the authority", ioe_cls_request(&rng, OUT(secret.pending), OUT(request),
					       IN(authority), own.name, own.name_len));
	check("the master key",
	      ioe_cls_issue(&rng, OUT(response), IN(secret.master_key), IN(request), &own));
	check("the master key", ioe_cls_accept(OUT(secret.key), IN(secret.pending), IN(response)));
	check("our key", ioe_cls_signer_load(&secret.signer, IN(secret.key)));
}

/* A board that has a seed refuses another. */
static void offer_seed(void)
{
	struct record nothing;

	secret.seed.len = IOE_AVR_SEED_SIZE;
	check("drawing a seed", getentropy(IN(secret.seed)) == 0 ? 0 : IOE_ERR_RANDOM);

	const int result = ASK(&nothing, "seed", &secret.seed);

	if (result != IOE_ERR_EXISTS) {
		check("seeding the Uno", result);
		puts("Seeded the Uno");
	}
}

static void enrol_device(struct record *public_key)
{
	const struct record name = record_of(device.name, device.name_len);
	struct record request;
	struct record response;

	if (ASK(public_key, "public-key", NULL) == IOE_ERR_NOT_FOUND) {
		check("the Uno refused this suite or name",
		      ASK(&request, "request", &authority, &name));
		check("the Uno's request", ioe_cls_issue(&rng, OUT(response), IN(secret.master_key),
							 IN(request), &device));
		check("enrolling the Uno", ASK(&request, "accept", &response));
		puts("Enrolled the Uno");
	}
	check("the Uno's key", ASK(public_key, "public-key", NULL));
}

static void trade_signatures(const struct record *device_key)
{
	const struct record reading = record_of("21.5 C", 6);
	struct record signature;
	struct record own_key;
	struct record name;
	struct ioe_identity signer;

	check("signing on the Uno", ASK(&signature, "sign", &reading));
	check("the Uno's signature, under this authority",
	      ioe_cls_verify(&verifier, &signer, IN(*device_key), IN(signature), NULL, 0,
			     IN(reading)));
	name = record_of(signer.name, signer.name_len);
	check_equal("the Uno has another name", &name, device.name, device.name_len);
	puts("Verified the Uno's signature");

	check("our key", ioe_cls_public_key(&secret.signer, OUT(own_key)));
	check("signing", ioe_cls_sign(&secret.signer, &rng, OUT(signature), NULL, 0, IN(reading)));
	check("verifying on the Uno", ASK(&name, "verify", &own_key, &signature, &reading));
	check_equal("the Uno named another signer", &name, own.name, own.name_len);
	puts("The Uno verified ours");
}

/* For an Uno that is listening. */
static void agree_keys(void)
{
	struct record sent;
	struct record received;
	struct ioe_identity peer;

	check("connecting", ioe_cls_connect(&secret.handshake, &secret.signer, &verifier, &rng,
					    device.name, device.name_len, NULL, 0));
	check("message 1", ioe_handshake_output(&secret.handshake, OUT(sent)));
	check("message 1", ASK(&received, "receive", &sent));
	check("message 2", ioe_handshake_receive(&secret.handshake, IN(received)));
	check("message 3", ioe_handshake_output(&secret.handshake, OUT(sent)));
	check("message 3", ASK(&received, "receive", &sent));
	check("finishing", ioe_handshake_finish(&secret.handshake, &secret.session, &peer));
	check("finishing on the Uno", ASK(&received, "finish", NULL));
	check_equal("the Uno named another peer", &received, own.name, own.name_len);
	puts("Agreed a session key");
}

static void trade_ciphertexts(void)
{
	const struct record order = record_of("open the valve", 14);
	const struct record report = record_of("valve open", 10);
	struct record sealed;
	struct record opened;

	check("sealing", ioe_session_seal(&secret.session, OUT(sealed), NULL, 0, IN(order)));
	check("opening on the Uno", ASK(&opened, "open", &sealed));
	check_equal("the Uno read another text", &opened, IN(order));
	check("sealing on the Uno", ASK(&sealed, "seal", &report));
	check("opening", ioe_session_open(&secret.session, OUT(opened), NULL, 0, IN(sealed)));
	check_equal("the Uno sealed another text", &opened, IN(report));
	check("closing", ASK(&opened, "close", NULL));
	puts("Exchanged encrypted messages");
}

static enum ioe_cls_suite suite_named(const char *name)
{
	if (strcmp(name, "p160") == 0) {
		return IOE_CLS_P160;
	}
	if (strcmp(name, "p192") == 0) {
		return IOE_CLS_P192;
	}
	if (strcmp(name, "p256") != 0) {
		errx(EXIT_FAILURE, "the suite must be p160, p192 or p256");
	}
	return IOE_CLS_P256;
}

int main(int argc, char **argv)
{
	struct record answer;

	if (argc != 5 || atexit(wipe_secrets) != 0) {
		errx(EXIT_FAILURE, "usage: uno_gateway PORT p160|p192|p256 AUTHORITY_FOLDER NAME");
	}

	const enum ioe_cls_suite suite = suite_named(argv[2]);

	check("the name must have 1 to 64 bytes", ioe_identity_init(&device, argv[4]));
	check("our name", ioe_identity_init(&own, "gateway"));
	serial_open(argv[1]);
	authority_open(&secret.master_key, &authority, argv[3], suite);
	enrol_self();

	offer_seed();
	enrol_device(&answer);
	trade_signatures(&answer);

	const int listening = ASK(&answer, "listen", NULL);

	if (listening == IOE_ERR_UNSUPPORTED) {
		puts("This firmware has no key exchange");
	} else {
		check("listening on the Uno", listening);
		agree_keys();
		trade_ciphertexts();
	}
	return EXIT_SUCCESS;
}
