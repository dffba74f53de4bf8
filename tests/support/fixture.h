/* SPDX-License-Identifier: Apache-2.0 */

/* A ready-made fleet for the C tests and the benchmark. */

#ifndef FIXTURE_H_
#define FIXTURE_H_

#include <ioe/bls.h>
#include <ioe/idka.h>
#include <ioe/transport.h>

/* Not secure: repeatable bytes from the uint32_t that `context` points to, which must not be 0. */
int fixture_fill(void *context, uint8_t *out, size_t len);

#define FIXTURE_RECORD(name, size)                                                                 \
	uint8_t name[((size) + 7) / 8 * 8];                                                        \
	size_t name##_len

struct cls_fixture {
	enum ioe_cls_suite suite;
	struct ioe_identity identity;
	FIXTURE_RECORD(master_key, IOE_CLS_MASTER_KEY_MAX_SIZE);
	FIXTURE_RECORD(authority, IOE_CLS_AUTHORITY_MAX_SIZE);
	FIXTURE_RECORD(pending, IOE_CLS_PENDING_MAX_SIZE);
	FIXTURE_RECORD(request, IOE_CLS_REQUEST_MAX_SIZE);
	FIXTURE_RECORD(response, IOE_CLS_RESPONSE_MAX_SIZE);
	FIXTURE_RECORD(key, IOE_CLS_KEY_MAX_SIZE);
	FIXTURE_RECORD(public_key, IOE_CLS_PUBLIC_KEY_MAX_SIZE);
	FIXTURE_RECORD(signature, IOE_CLS_SIGNATURE_MAX_SIZE);
	struct ioe_cls_signer signer;
	struct ioe_cls_verifier verifier;
	struct ioe_cls_verifier caching_verifier;
	struct ioe_cls_peer peer;
};

#define FIXTURE_MESSAGE_SIZE 64
#define FIXTURE_REVOKED_MAX  100
#define FIXTURE_RECEIVERS    32
#define FIXTURE_BATCH        8

struct gsc_fixture {
	struct ioe_identity identity;
	uint8_t manager_key[IOE_GSC_MANAGER_KEY_SIZE];
	uint8_t group_key[IOE_GSC_GROUP_KEY_SIZE];
	uint8_t member_key[IOE_GSC_MEMBER_KEY_SIZE];
	uint8_t roster_entry[IOE_GSC_ROSTER_ENTRY_SIZE];
	uint8_t receiver_key[IOE_GSC_RECEIVER_KEY_SIZE];
	uint8_t destination_key[IOE_GSC_DESTINATION_KEY_SIZE];
	FIXTURE_RECORD(report, IOE_GSC_MESSAGE_SIZE(FIXTURE_MESSAGE_SIZE, FIXTURE_RECEIVERS));
	struct ioe_gsc_member member;
	struct ioe_gsc_destination destination;
	struct ioe_gsc_group group;
};

#define FIXTURE_SIGNERS 10

struct bls_fixture {
	uint8_t secret_key[IOE_BLS_SECRET_KEY_SIZE];
	uint8_t public_key[IOE_BLS_PUBLIC_KEY_SIZE];
	uint8_t proof[IOE_BLS_SIGNATURE_SIZE];
	uint8_t signature[IOE_BLS_SIGNATURE_SIZE];
	uint8_t aggregate[IOE_BLS_SIGNATURE_SIZE];
	struct ioe_bls_peer peer;
};

struct fixture {
	const struct ioe_rng *rng;
	uint8_t message[FIXTURE_MESSAGE_SIZE];
	FIXTURE_RECORD(opened, FIXTURE_MESSAGE_SIZE);
	struct ioe_policy policy;
	uint8_t policy_storage[FIXTURE_REVOKED_MAX * IOE_POLICY_MEMBER_SIZE];
	struct cls_fixture cls;
	struct gsc_fixture gsc;
	struct bls_fixture bls;
};

/* One public call, which needs the steps before it. It returns 0 only for the right result. */
struct fixture_step {
	/* Empty for a step that is no row of the benchmark. Steps of one name add up to one row. */
	const char *name;
	int (*run)(struct fixture *fixture);
	/* The published stack size that covers it. */
	size_t stack_limit;
};

/* Visits every step that the build has, in order. The visitor must run it. */
void fixture_walk(struct fixture *fixture,
		  void (*visit)(const char *op, const struct fixture_step *step));

/* More steps, which follow those. Only the standalone tier has them. */
void fixture_walk_issuing(void (*visit)(const char *op, const struct fixture_step *step));

int fixture_gsc_unsigncrypt(struct fixture *fixture);
/* Admits one more member and revokes it. */
int fixture_gsc_revoke_another(struct fixture *fixture);

#endif /* FIXTURE_H_ */
