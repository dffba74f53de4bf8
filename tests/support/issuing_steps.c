/* SPDX-License-Identifier: Apache-2.0 */

/* The internal calls that hold secrets. They are no rows of the benchmark. */

#include <string.h>

#include "schemes/gsc/periods.h"
#include "steps.h"
#include "transport/command.h"
#include "transport/issuing.h"
#include "transport/lasting.h"
#include "transport/reading.h"

#if defined(CONFIG_IOE_GSC_VERIFY) && defined(CONFIG_IOE_BULLETIN) && defined(CONFIG_IOE_CLS_P256)

#include "schemes/policy.h"

#define PERIOD 230

static struct {
	FIXTURE_RECORD(periods, IOE_GSC_PERIODS_MAX_SIZE);
	uint8_t group[IOE_GSC_PERIOD_GROUP_SIZE];
	uint8_t member_key[IOE_GSC_MEMBER_KEY_SIZE];
	uint8_t id[IOE_GSC_ID_SIZE];
	FIXTURE_RECORD(key, IOE_BULLETIN_KEY_MAX_SIZE);
	FIXTURE_RECORD(issuer, IOE_BULLETIN_ISSUER_MAX_SIZE);
	FIXTURE_RECORD(term, IOE_TERM_MAX_SIZE);
	struct ioe_policy policy;
	uint8_t storage[256];
} made;

static int periods_issue(struct fixture *f)
{
	return ioe_gsc_periods_issue(OUT(made.periods), WHOLE(f->gsc.manager_key),
				     f->gsc.member_key + IOE_HEADER_SIZE, PERIOD, 2);
}

static int period_group(struct fixture *f)
{
	return ioe_gsc_period_group(made.group, WHOLE(f->gsc.manager_key), PERIOD);
}

static int period_ids(struct fixture *f)
{
	memcpy(made.id, f->gsc.member_key + IOE_HEADER_SIZE, sizeof(made.id));
	return ioe_gsc_period_ids(made.id, 1, WHOLE(f->gsc.manager_key), PERIOD);
}

static int period_key(struct fixture *f)
{
	(void)f;
	return ioe_gsc_period_key(made.member_key, IN(made.periods), PERIOD);
}

static int keygen(struct fixture *f)
{
	return ioe_bulletin_keygen(f->rng, OUT(made.key), OUT(made.issuer), IOE_CLS_P256);
}

static int sign_term(struct fixture *f)
{
	return ioe_bulletin_sign_term(f->rng, OUT(made.term), IN(made.key), 1, IN(made.issuer),
				      IN(made.issuer));
}

static int hide(struct fixture *f)
{
	static const uint8_t nobody[POLICY_MEMBER_SIZE];
	static const uint8_t lists[] = {[POLICY_HASH_SIZE] = POLICY_MEMBERS_HIDDEN};

	TRY(ioe_policy_init(&made.policy, WHOLE(made.storage)));
	TRY(ioe_policy_add(&made.policy, POLICY_REVOKED_MEMBER, WHOLE(nobody)));
	TRY(ioe_policy_add(&made.policy, POLICY_LISTS, WHOLE(lists)));
	return ioe_bulletin_hide(&made.policy, WHOLE(f->gsc.receiver_key), 0);
}

static int reveal(struct fixture *f)
{
	return ioe_bulletin_reveal(&made.policy, WHOLE(f->gsc.receiver_key));
}

#if defined(CONFIG_IOE_READING) && defined(CONFIG_IOE_SESSION)
static struct {
	struct ioe_lasting sessions[2];
	FIXTURE_RECORD(message, 256 + FIXTURE_MESSAGE_SIZE);
} sent;

static int sign_compact(struct fixture *f)
{
	return ioe_compact_reading_sign(&f->cls.signer, f->rng, OUT(sent.message), 1, 1,
					(struct ioe_field){WHOLE(f->message)});
}

static int sign_command(struct fixture *f)
{
	return ioe_command_sign(&f->cls.signer, f->rng, OUT(sent.message),
				&(struct ioe_command){.payload = {WHOLE(f->message)}});
}

static int lasting_derive(struct fixture *f)
{
	(void)f;
	TRY(ioe_lasting_derive(&sent.sessions[0], fixture_session(true)));
	return ioe_lasting_derive(&sent.sessions[1], fixture_session(false));
}

static int lasting_check(struct fixture *f)
{
	static struct ioe_identity peer;

	(void)f;
	return ioe_lasting_check(&sent.sessions[0], NULL, &peer);
}

static int lasting_seal(struct fixture *f)
{
	return ioe_lasting_seal(&sent.sessions[0], OUT(sent.message), 1,
				(struct ioe_field){WHOLE(f->message)});
}

static int lasting_open(struct fixture *f)
{
	return ioe_lasting_open(&sent.sessions[1], OUT(f->opened),
				(struct ioe_field){IN(sent.message)});
}
#endif

static const struct fixture_step steps[] = {
#if defined(CONFIG_IOE_READING) && defined(CONFIG_IOE_SESSION)
	{"sign_compact", sign_compact, 0},
	{"sign_command", sign_command, 0},
	{"lasting_derive", lasting_derive, 0},
	{"lasting_check", lasting_check, 0},
	{"lasting_seal", lasting_seal, 0},
	{"lasting_open", lasting_open, 0},
#endif
	{"periods_issue", periods_issue, 0},
	{"period_group", period_group, 0},
	{"period_ids", period_ids, 0},
	{"period_key", period_key, 0},
	{"root_keygen", keygen, 0},
	{"sign_term", sign_term, 0},
	{"hide", hide, 0},
	{"reveal", reveal, 0},
	{0},
};
#else
static const struct fixture_step steps[] = {{0}};
#endif

void fixture_walk_issuing(void (*visit)(const char *op, const struct fixture_step *step))
{
	for (const struct fixture_step *step = steps; step->name != NULL; step++) {
		visit(step->name, step);
	}
}
