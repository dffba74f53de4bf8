/* SPDX-License-Identifier: Apache-2.0 */

/* The records and the three messages of a login, and pqid's signatures and parcels. */

#include "proof.h"

#include <ioe/pqid.h>

#include "transport/renewal_pqid.h"

/* NOLINTNEXTLINE(bugprone-suspicious-include): its state is private. */
#include "schemes/login/exchange.c"

/* pqid decrypts a hello into this. */
typedef uint8_t plaintext[IOE_PQID_SIGNATURE_MAX_SIZE - IOE_HEADER_SIZE + IOE_LOGIN_MESSAGE_MAX];

bool scramble_more(void *out, size_t len)
{
	if (TO_END_OF(struct turn, call.client.bytes) || TO_END_OF(struct turn, call.message) ||
	    TO_END_OF(struct turn, state.peer.id.bytes) ||
	    TO_END_OF(struct turn, state.peer.authority) || TO_END_OF(struct turn, state.message) ||
	    TO_END_OF(struct policy_peer, id.bytes) || TO_END_OF(struct policy_peer, authority) ||
	    ALL_OF(plaintext)) {
		return true;
	}
	/* CBMC would write a key or a ciphertext byte by byte. */
	if (len <= IOE_LOGIN_MESSAGE_MAX) {
		return false;
	}
	__CPROVER_havoc_object(out);
	return true;
}

static const struct ioe_login_context context = {.rng = &any_rng};

/*
 * In place of ioe_login_begin(), which reads this side's own key: `login_records` covers a bad one.
 * It tells CBMC what it cannot keep across a path that fails, which is that the suite is constant.
 */
int begin_with_good_key(struct login_call *call, enum ioe_type type, struct ioe_field bytes)
{
#ifdef CONFIG_IOE_CID
	const struct login_suite *suite = ioe_login_suite(IOE_CID_CSIDH512);
#else
	const struct login_suite *suite = ioe_login_suite(IOE_PQID_MLDSA44_MLKEM768);
#endif

	ASSUME(ioe_login_read(&call->own, type, bytes) == 0 && call->own.suite == suite);
	call->own.suite = suite;
	ioe_login_set_suite(call, suite);
	return 0;
}

static bool is_login(const struct login *login)
{
	return is_peer(&login->peer) && login->message_len <= sizeof(login->message);
}

static struct ioe_login *any_login(void)
{
	static struct {
		struct login login;
		uint8_t rest[sizeof(struct ioe_login) - sizeof(struct login)];
	} whole;

	SCRAMBLE(whole);
	ASSUME(is_login(&whole.login));
	return (void *)&whole;
}

void prove_login_records(void)
{
	const struct ioe_field record = any_input();
	enum ioe_login_suite suite;
	struct ioe_identity identity;

	if (ioe_login_inspect(&suite, &identity, PARTS(record)) == 0) {
		PROVE(record.len <= IOE_LOGIN_RECORD_MAX_SIZE);
		REACH(record.data[0] == IOE_TYPE_LOGIN_KEY);
	}
}

void prove_pqid_signatures(void)
{
	const struct ioe_field authority = any_input(), signature = any_input();
	const struct ioe_field ad = any_input(), message = any_input();
	struct ioe_identity signer;
	uint32_t time;

	REACH(ioe_pqid_verify(NULL, &signer, &time, PARTS(authority), PARTS(signature), PARTS(ad),
			      PARTS(message)) == 0);
}

void prove_padded_identities(void)
{
	struct ioe_field identity;

	if (ioe_login_read_padded(&identity, any_bytes(IOE_IDENTITY_MAX_SIZE)) == 0) {
		PROVE(is_identity(identity) && __CPROVER_r_ok(PARTS(identity)));
		REACH(true);
	}
}

/* In place of ioe_login_read_padded(). */
int any_padded(struct ioe_field *identity, const uint8_t *padded)
{
	READABLE(padded, IOE_IDENTITY_MAX_SIZE);
	*identity = any_identity();
	return any_result();
}

/* In place of ioe_login_take_message(), which the hellos of cid cover. */
int any_message(struct login_call *call, const uint8_t *time, struct ioe_field message)
{
	READABLE(time, LOGIN_TIME_SIZE);
	READABLE(message.data, message.len);
	scramble(call->time, sizeof(call->time));
	call->message_len = (uint16_t)any_up_to(IOE_LOGIN_MESSAGE_MAX);
	return any_result();
}

static int recall(void *unused, struct ioe_field id, uint8_t *certified, size_t len)
{
	(void)unused;
	REQUIRE(is_identity(id));
	scramble(certified, len);
	return any_result();
}

static int remember(void *unused, const struct policy_peer *client, struct ioe_field certified)
{
	(void)unused;
	REQUIRE(is_peer(client));
	READABLE(certified.data, certified.len);
	return any_result();
}

void prove_hellos(void)
{
	const struct ioe_field key = any_input(), ad = any_input(), hello = any_input();
	const struct login_clients clients = {recall, remember, NULL};
	struct output answer = any_output();
	struct login_slot slot;
	struct login_cache cache = {IOE_LOADED, nondet_u32(), nondet_u32(), &slot, 1};
	struct login login = {0};

	SCRAMBLE(slot);
	if (ioe_login_validate_among((void *)&login, &context, any_bool() ? &clients : NULL,
				     (void *)&cache, INTO(answer), PARTS(key), PARTS(ad),
				     PARTS(hello)) == 0) {
		PROVE(is_login(&login) && answer.len <= answer.room);
		REACH(hello.data[0] == IOE_TYPE_LOGIN_HELLO);
#ifndef CONFIG_IOE_CID
		REACH(hello.data[0] == IOE_TYPE_LOGIN_SHORT_HELLO);
#endif
	}
}

void prove_answers(void)
{
	const struct ioe_field key = any_input(), answer = any_input();
	uint8_t confirmation[IOE_LOGIN_CONFIRMATION_SIZE];
	struct session session;

	REACH(ioe_login_confirm(any_login(), &context, (void *)&session, confirmation, PARTS(key),
				PARTS(answer)) == 0);
}

void prove_confirmations(void)
{
	const struct ioe_field confirmation = any_input();
	struct output message = any_output();
	struct ioe_identity client;
	struct session session;

	REACH(ioe_login_admit(any_login(), (void *)&session, &client, INTO(message),
			      PARTS(confirmation)) == 0);
}

void prove_pqid_parcels(void)
{
	const struct ioe_field parcel = any_input();
	struct output key = any_output(), contents = any_output();
	struct ioe_identity device;
	const struct ioe_pqid_pending pending = {any_bytes(IOE_RENEWAL_SEED_SIZE), &device,
						 any_input(), any_input(), any_input()};

	SCRAMBLE(device);
	ASSUME(device.name_len <= IOE_NAME_MAX);
	REACH(ioe_pqid_parcel_open(INTO(key), INTO(contents), &pending, PARTS(parcel)) == 0);
}
