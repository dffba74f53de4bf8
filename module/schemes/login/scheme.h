/* SPDX-License-Identifier: Apache-2.0 */

/*
 * What pqid, cid and lpqs each supply. The shared code in this folder does the records, the policy,
 * the replay cache and the key schedule, and wipes a failed call's outputs and its `login_call`.
 */

#ifndef IOE_SCHEMES_LOGIN_SCHEME_H_
#define IOE_SCHEMES_LOGIN_SCHEME_H_

#include <ioe/login.h>

#include "schemes/checks.h"
#include "schemes/login/short_hello.h"
#include "schemes/random.h"
#include "schemes/session/session.h"

#define LOGIN_HASH_SIZE IOE_SHA256_SIZE
#define LOGIN_TIME_SIZE 4

/* Each record is some of these, in this order. */
enum login_part {
	PART_ID,
	/* The hash of the anchor, which stands for the authority. */
	PART_FINGERPRINT,
	PART_ANCHOR,
	PART_MASTER,
	PART_PROVIDER_PUBLIC,
	PART_PROVIDER_SECRET,
	/* What checks a credential: a copy of the anchor in pqid, and else of the master secret. */
	PART_CHECKER,
	PART_CLIENT_PUBLIC,
	PART_CLIENT_SECRET,
	PART_PROOF,
	/* Of the client's public key. */
	PART_DIGEST,
	PART_CREDENTIAL,
	PART_COUNT,
};

struct login_sizes {
	uint16_t part[PART_COUNT];
	/* How many of a hello's first bytes tell it from every other. */
	uint16_t unique;
	/* The scheme's bytes in an answer, and at most in a hello, without its message. */
	uint16_t share;
	/* How many fewer a short hello has, or 0 if the scheme has none. */
	uint16_t spared;
	uint32_t hello;
};

struct login_record {
	const struct login_suite *suite;
	struct ioe_field part[PART_COUNT];
};

#define PART(record, name)  ((record).part[PART_##name])
/* For a record that is being written. */
#define BLANK(record, name) ((uint8_t *)PART(record, name).data)

struct login_call {
	const struct login_suite *suite;
	const struct ioe_domain *domain;
	const struct ioe_progress *progress;
	const struct ioe_policy *policy;
	/* At a provider that keeps its clients. */
	const struct login_clients *clients;
	struct login_sizes size;
	/* The caller's key, or the one that it is making; and what it was given. */
	struct login_record own, other;

	/* Binds a hello to its provider, suite, cipher and associated data. */
	uint8_t binding[LOGIN_HASH_SIZE];
	/* The provider's time, and how far the client's may be from it. */
	uint32_t now, window;
	uint8_t time[LOGIN_TIME_SIZE];
	struct ioe_kept_identity client;
	bool is_short;
	uint16_t message_len;
	uint8_t message[IOE_LOGIN_MESSAGE_MAX];

	/* Fresh for each call. A client has that of its hello again when it reads the answer. */
	uint8_t seed[LOGIN_HASH_SIZE];
	/* The session's keys come from the secret of the hello and that of the answer. */
	struct {
		uint8_t hello[LOGIN_HASH_SIZE];
		uint8_t answer[LOGIN_HASH_SIZE];
	} secret;
};

struct login_scheme {
	/* Whether a client's key depends on more of its identity than the name. */
	bool binds_identity;
	/* Of the stack that a call uses, and what answering a hello adds to it. */
	uint32_t depth, answering_depth;
	/* Sets all but the first two parts and the digest. */
	void (*measure)(const struct login_suite *suite, struct login_sizes *size);

	/* These fill `own` from the seed: the anchor and master secret; a key pair; a key pair. */
	int (*setup)(struct login_call *call);
	int (*make_provider)(struct login_call *call);
	/* Of a provider's key that was read. NULL if any bytes are one. */
	int (*check_provider)(const struct login_record *key);
	/* `other` is the provider. */
	int (*make_client)(struct login_call *call, uint8_t *proof);
	/* `own` is the master key, `other` the request, and `client` the identity to certify. */
	int (*issue)(struct login_call *call, uint8_t *credential);
	/* NULL if only a provider can. `own` is the pending key, and `other` the response. */
	int (*check_response)(struct login_call *call);

	/* `own` is the client's key and `other` the provider. It sets the hello's secret. */
	int (*write_hello)(struct login_call *call, uint8_t *body, size_t *len);
	/* `own` is the provider's key. It takes the client, time and message, and sets both
	 * secrets. */
	int (*answer)(struct login_call *call, uint8_t *share, struct ioe_reader *hello);
	/* `own` is the client's key. It sets the answer's secret. */
	int (*read_answer)(struct login_call *call, const uint8_t *share);
};

struct login_suite {
	uint8_t id;
	struct ioe_domain domain;
	const struct login_scheme *scheme;
	/* The scheme's backends. */
	const void *parameters[2];
};

extern const struct login_scheme ioe_pqid_scheme, ioe_cid_scheme, ioe_lpqs_scheme;

/* NULL if the build lacks it. */
const struct login_suite *ioe_login_suite(unsigned int id);

/* For ioe_clear_stack(). A call that finds no such suite does no more than read the record. */
static inline size_t login_depth(unsigned int id, bool is_answering)
{
	const struct login_suite *suite = ioe_login_suite(id);

	return suite == NULL
		       ? SESSION_DEPTH
		       : suite->scheme->depth + (is_answering ? suite->scheme->answering_depth : 0);
}

/* Ends a public call, in whose own frame it must run. */
__attribute__((always_inline)) static inline int login_clear_stack(const uint8_t *key,
								   size_t key_len, int result)
{
	return ioe_clear_stack(login_depth(ioe_suite_of(key, key_len, result), false), result);
}

static inline bool login_is_pqid(const struct login_suite *suite)
{
	return suite->id < IOE_CID_CSIDH512;
}

/* The first `len` bytes of Bytes(label, the call's seed). */
int ioe_login_draw(const struct login_call *call, void *out, size_t len, const char *label);

/* For cid and lpqs: a master secret that is a symmetric key, and an anchor that is its hash. */
int ioe_login_setup_symmetric(struct login_call *call);

/* Of `other`, to tell whether a cached value is for this provider. */
int ioe_login_hash_provider(const struct login_call *call, uint8_t digest[LOGIN_HASH_SIZE]);

/*
 * The session's cipher, under a key for one use, from a secret and a salt of a hash's size each.
 * Sealing is in place, and puts the tag after the text. What is opened is no longer secret here.
 */
int ioe_login_seal(const struct login_call *call, uint8_t *text, size_t len, const uint8_t *secret,
		   const uint8_t *salt);
int ioe_login_open(const struct login_call *call, uint8_t *out, struct ioe_field sealed,
		   const uint8_t *secret, const uint8_t *salt);

/* A hello pads the identity with zeros, so that its length tells nothing of the name. */
uint8_t *ioe_login_append_padded(uint8_t *out, struct ioe_field identity);
int ioe_login_read_padded(struct ioe_field *identity, const uint8_t *padded);

/* For `answer`, once each value is authentic. They apply the policy, the window and the limit. */
int ioe_login_take_client(struct login_call *call, struct ioe_field identity);
int ioe_login_take_message(struct login_call *call, const uint8_t *time, struct ioe_field message);

static inline struct ioe_field login_message(const struct login_call *call)
{
	return (struct ioe_field){call->message, call->message_len};
}

#endif /* IOE_SCHEMES_LOGIN_SCHEME_H_ */
