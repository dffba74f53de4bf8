/* SPDX-License-Identifier: Apache-2.0 */

/* A ready-made fleet for the C tests and the benchmark. */

#ifndef FIXTURE_H_
#define FIXTURE_H_

#include <ioe/bls.h>
#include <ioe/cls.h>
#include <ioe/gsc.h>

/* Not secure: repeatable bytes from the uint32_t that `context` points to, which must not be 0. */
int fixture_fill(void *context, uint8_t *out, size_t len);

#define FIXTURE_RECORD(name, size)                                                                 \
	uint8_t name[size];                                                                        \
	size_t name##_len

struct cls_fixture {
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

struct gsc_fixture {
	struct ioe_identity identity;
	uint8_t manager_key[IOE_GSC_MANAGER_KEY_SIZE];
	uint8_t group_key[IOE_GSC_GROUP_KEY_SIZE];
	uint8_t member_key[IOE_GSC_MEMBER_KEY_SIZE];
	uint8_t roster_entry[IOE_GSC_ROSTER_ENTRY_SIZE];
	uint8_t receiver_key[IOE_GSC_RECEIVER_KEY_SIZE];
	uint8_t destination_key[IOE_GSC_DESTINATION_KEY_SIZE];
	FIXTURE_RECORD(report, FIXTURE_MESSAGE_SIZE + IOE_GSC_OVERHEAD);
	FIXTURE_RECORD(opened, FIXTURE_MESSAGE_SIZE);
	struct ioe_gsc_member member;
	struct ioe_gsc_destination destination;
	struct ioe_gsc_group group;
	struct ioe_gsc_revoked revoked[FIXTURE_REVOKED_MAX];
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
	struct cls_fixture cls;
	struct gsc_fixture gsc;
	struct bls_fixture bls;
};

enum fixture_stack {
	FIXTURE_CLS,
	FIXTURE_GSC_SEND,
	FIXTURE_GSC,
	FIXTURE_BLS,
};

/* One public call, which needs the steps before it. It returns 0 only for the right result. */
struct fixture_step {
	const char *name;
	int (*run)(struct fixture *fixture);
	/* Which of the published stack sizes covers it. */
	enum fixture_stack stack;
};

/* Each list ends with a null name. */
extern const struct fixture_step fixture_cls_steps[];
extern const struct fixture_step fixture_gsc_steps[];
extern const struct fixture_step fixture_bls_steps[];

size_t fixture_stack_limit(const struct fixture_step *step);

int fixture_gsc_unsigncrypt(struct fixture *fixture);
/* Admits one more member and revokes it. */
int fixture_gsc_revoke_another(struct fixture *fixture);

#endif /* FIXTURE_H_ */
