/* SPDX-License-Identifier: Apache-2.0 */

/* What is signed in an enrolled name: readings, announcements and commands, under either scheme. */

#include "cls.h"

#include "transport/command.h"
#include "transport/epoch.h"
#include "transport/renewal_pqid.h"
#include "transport/signed_reading.h"

bool scramble_more(void *out, size_t len)
{
	return TO_END_OF(struct policy_peer, id.bytes) ||
	       TO_END_OF(struct policy_peer, authority) || TO_END_OF(struct ioe_identity, name);
}

static void under_each_scheme(bool (*accepts)(const struct ioe_verifier *verifier))
{
	const struct ioe_verifier cls = {.cls = any_verifier()};
	const struct ioe_verifier pqid = {.authority = any_input()};

	ASSUME(pqid.authority.len >= IOE_HEADER_SIZE);
	if (any_bool()) {
		REACH(accepts(&cls));
	} else {
		REACH(accepts(&pqid));
	}
}

static bool takes_reading(const struct ioe_verifier *verifier)
{
	struct output payload = any_output();
	struct ioe_identity sender;

	if (ioe_signed_reading_take(verifier, NULL, &sender, INTO(payload), any_input(),
				    any_input()) == 0) {
		PROVE(payload.len <= payload.room);
		return true;
	}
	return false;
}

void prove_readings(void)
{
	under_each_scheme(takes_reading);
}

void prove_compact_readings(void)
{
	struct ioe_reading_parts parts = {.epoch = nondet_u64()};
	struct ioe_identity sender;

	if (ioe_compact_reading_verify((void *)any_verifier(), &sender, &parts, any_input(),
				       any_input()) == 0) {
		PROVE(__CPROVER_r_ok(PARTS(parts.source)) && __CPROVER_r_ok(PARTS(parts.payload)));
		REACH(true);
	}
}

static bool takes_announcement(const struct ioe_verifier *verifier)
{
	const struct ioe_field announcement = any_input();
	struct ioe_announcement known;

	SCRAMBLE(known);
	if (ioe_announcement_accept(verifier, &known, any_identity(), announcement) == 0) {
		PROVE(announcement.len >= ANNOUNCEMENT_AT_LEAST);
		return true;
	}
	return false;
}

void prove_announcements(void)
{
	under_each_scheme(takes_announcement);
}

static bool takes_command(const struct ioe_verifier *verifier)
{
	const struct ioe_field message = any_input();
	struct ioe_identity sender, own;
	struct ioe_command command;

	SCRAMBLE(own);
	ASSUME(own.name_len <= IOE_NAME_MAX);
	if (ioe_command_verify(verifier, &sender, &command, PARTS(message)) == 0 &&
	    ioe_command_is_for(&command, &own)) {
		PROVE(__CPROVER_r_ok(PARTS(command.payload)));
		return true;
	}
	return false;
}

void prove_commands(void)
{
	under_each_scheme(takes_command);
}

void prove_pqid_renewal_requests(void)
{
	const struct ioe_field authority = any_input(), request = any_input();
	struct ioe_pqid_order order;

	REACH(ioe_pqid_renewal_verify(&order, PARTS(authority), PARTS(request)) == 0);
}
