/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * Post-quantum identity: a client logs in to a provider, each proves who it is, and both get a
 * session. The schemes pqid, cid and lpqs share these calls. See keys.h for the conventions.
 * 1. The authority calls ioe_login_setup() and ioe_login_provider_keygen(), once.
 * 2. A client registers with ioe_login_request(), the authority's ioe_login_issue(), and
 *    ioe_login_accept().
 * 3. To log in, the client calls ioe_login_start(), and sends the hello.
 * 4. The provider calls ioe_login_validate(), and sends the answer.
 * 5. The client calls ioe_login_confirm(), and sends the confirmation.
 * 6. The provider calls ioe_login_admit().
 *
 * There are no loaded objects: each call reads the records that it is given. No output may overlap
 * another argument. Revocation, expiry and a retired authority apply to both ends, at every step
 * and in the session.
 *
 * The caller keeps each message that it has sent. After a silence, the client sends its hello
 * again, and on IOE_ERR_REPEATED the provider sends its answer again. A message that is refused
 * changes nothing, so the login can still finish.
 */

#ifndef IOE_LOGIN_H_
#define IOE_LOGIN_H_

#include <ioe/login_sizes.h>
#include <ioe/session.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A scheme with its algorithms. Those of pqid name a signature and then a KEM. */
enum ioe_login_suite {
	/** The default. */
	IOE_PQID_MLDSA44_MLKEM768 = 0x10,
	IOE_PQID_MLDSA44_MLKEM512 = 0x11,
	IOE_PQID_MLDSA65_MLKEM768 = 0x12,
	IOE_PQID_MLDSA65_MLKEM512 = 0x13,
	IOE_PQID_FALCON512_MLKEM768 = 0x14,
	IOE_PQID_FALCON512_MLKEM512 = 0x15,
	IOE_PQID_SPHINCS128S_MLKEM768 = 0x16,
	IOE_PQID_SPHINCS128S_MLKEM512 = 0x17,
	/** Experimental: its strength against a quantum computer is disputed. */
	IOE_CID_CSIDH512 = 0x20,
	/** These four rest on SIDH, which is broken. They protect nothing. */
	IOE_LPQS_P503 = 0x30,
	IOE_LPQS_P751 = 0x31,
	IOE_LPQS_P1019 = 0x32,
	IOE_LPQS_P1533 = 0x33,
};

/** What the calls need of their caller. */
struct ioe_login_context {
	/** The random generator. */
	const struct ioe_rng *rng;
	/**
	 * Has the clock and the revocations, so call ioe_policy_set_time() before each login. A
	 * device with no clock can add its uptime to the time of its latest bulletin. The policy is
	 * lent for the life of the login and its session. Initialising and registering do not use
	 * it.
	 */
	const struct ioe_policy *policy;
	/**
	 * May be NULL. It is for cid and lpqs, whose calls take from seconds to minutes on a
	 * Cortex-M4.
	 */
	const struct ioe_progress *progress;
};

/** One side of one login. Secret: ioe_wipe() it if you give up. */
struct ioe_login {
	uint64_t opaque[74];
};

/** A provider's memory of one hello. */
struct ioe_login_slot {
	uint32_t opaque[5];
};

/** The hellos that a provider has answered and that are still fresh. One thread at a time. */
struct ioe_login_cache {
	uint64_t opaque[4];
};

/**
 * Creates an authority.
 *
 * @param rng The random generator.
 * @param master_key Receives its secret. Whoever holds that can make a credential for any identity.
 * @param master_key_len The buffer's size on entry, and the length written on success.
 * @param authority Receives its public record, which names it in a policy and verifies pqid
 *        signatures.
 * @param authority_len The buffer's size on entry, and the length written on success.
 * @param suite The scheme and its algorithms.
 */
int ioe_login_setup(const struct ioe_rng *rng, uint8_t *master_key, size_t *master_key_len,
		    uint8_t *authority, size_t *authority_len, enum ioe_login_suite suite);

/**
 * Creates a provider that admits the authority's clients.
 *
 * A client's key works with every provider of its authority. When a bulletin lists a new provider,
 * it must also revoke the old one's identity, or clients go on trusting that.
 *
 * @param context The generator, the policy and the progress callback.
 * @param key Receives the provider's secret. In cid and lpqs it includes the master key's secret,
 *        so every provider can make credentials.
 * @param key_len The buffer's size on entry, and the length written on success.
 * @param provider Receives its public record. Clients must get that over a trusted channel, or from
 *        a bulletin.
 * @param provider_len The buffer's size on entry, and the length written on success.
 * @param master_key The authority's secret. In pqid, its public record does as well.
 * @param master_key_len Its length in bytes.
 * @param identity Who the provider is.
 */
int ioe_login_provider_keygen(const struct ioe_login_context *context, uint8_t *key,
			      size_t *key_len, uint8_t *provider, size_t *provider_len,
			      const uint8_t *master_key, size_t master_key_len,
			      const struct ioe_identity *identity);

/**
 * Begins to register, on the client. It may later log in to any provider of the same authority; cid
 * and lpqs are quicker with this one.
 *
 * @param context The generator, the policy and the progress callback.
 * @param pending Receives a secret. Keep it until ioe_login_accept() succeeds.
 * @param pending_len The buffer's size on entry, and the length written on success.
 * @param request Receives the request. Take it to the authority over an authenticated channel.
 * @param request_len The buffer's size on entry, and the length written on success.
 * @param provider A provider's public record.
 * @param provider_len Its length in bytes.
 * @param identity Who the client asks to be. Only lpqs needs more than the name.
 */
int ioe_login_request(const struct ioe_login_context *context, uint8_t *pending,
		      size_t *pending_len, uint8_t *request, size_t *request_len,
		      const uint8_t *provider, size_t provider_len,
		      const struct ioe_identity *identity);

/**
 * Makes a credential, at the authority.
 *
 * @param context The generator, the policy and the progress callback.
 * @param response Receives the response, which is not secret.
 * @param response_len The buffer's size on entry, and the length written on success.
 * @param master_key The authority's secret.
 * @param master_key_len Its length in bytes.
 * @param request What the client sent.
 * @param request_len Its length in bytes.
 * @param identity Who the client is to be.
 * @retval IOE_ERR_MISMATCH The request is for another authority or name; in lpqs, whose keys depend
 *        on the whole identity, also for another generation, rights or expiry.
 * @retval IOE_ERR_FORGED In pqid, the client has not proved that it holds its key.
 */
int ioe_login_issue(const struct ioe_login_context *context, uint8_t *response,
		    size_t *response_len, const uint8_t *master_key, size_t master_key_len,
		    const uint8_t *request, size_t request_len,
		    const struct ioe_identity *identity);

/**
 * Ends the registration, on the client. Only pqid can check the credential itself.
 *
 * @param key Receives the client's key, which is secret. Store it.
 * @param key_len The buffer's size on entry, and the length written on success.
 * @param pending The secret that ioe_login_request() made.
 * @param pending_len Its length in bytes.
 * @param response The authority's answer.
 * @param response_len Its length in bytes.
 * @retval IOE_ERR_MISMATCH The response is to another request.
 */
int ioe_login_accept(uint8_t *key, size_t *key_len, const uint8_t *pending, size_t pending_len,
		     const uint8_t *response, size_t response_len);

/**
 * Checks the form of any record above, and tells what it says of itself, which proves nothing.
 *
 * @param suite Receives the record's suite.
 * @param identity Receives its identity, or zeros for a master key or an authority, which have
 *        none.
 * @param record A key, a request, a response, or a public record.
 * @param record_len Its length in bytes.
 */
int ioe_login_inspect(enum ioe_login_suite *suite, struct ioe_identity *identity,
		      const uint8_t *record, size_t record_len);

/**
 * Writes the hello, on the client.
 *
 * @param login Receives this side's state.
 * @param context The generator, the policy and the progress callback.
 * @param hello Receives the hello. In lpqs it needs room for the longest, and gets about 60 % of
 *        that.
 * @param hello_len The buffer's size on entry, and the length written on success.
 * @param key The client's key.
 * @param key_len Its length in bytes.
 * @param provider The public record of the provider to log in to.
 * @param provider_len Its length in bytes.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param ad_len Its length in bytes.
 * @param message A first message, of at most IOE_LOGIN_MESSAGE_MAX bytes. It has no forward
 *        secrecy, and lpqs sends it in the clear, so put secrets in the session.
 * @param message_len Its length in bytes.
 * @retval IOE_ERR_NO_TIME The policy has no time.
 * @return Also the errors of ioe_policy_check(), for the provider.
 */
int ioe_login_start(struct ioe_login *login, const struct ioe_login_context *context,
		    uint8_t *hello, size_t *hello_len, const uint8_t *key, size_t key_len,
		    const uint8_t *provider, size_t provider_len, const uint8_t *ad, size_t ad_len,
		    const uint8_t *message, size_t message_len);

/**
 * Starts an empty cache. It need not outlast a restart: a replayed hello can cost a provider an
 * answer, but nobody can confirm it unless the generator repeats itself.
 *
 * The cache remembers each hello until its time has left the window, and refuses new ones rather
 * than forget any. An enrolled client can therefore fill it, until it is revoked.
 *
 * @param cache Receives the cache.
 * @param slots One for each login in twice the window. They are lent for the cache's life.
 * @param slot_count How many there are, from 1 to IOE_LOGIN_SLOTS_MAX.
 * @param window How many seconds a client's clock may be ahead of the provider's, or behind it. A
 *        wide window is safe, since it is the confirmation that proves that the client is there
 *        now.
 */
int ioe_login_cache_init(struct ioe_login_cache *cache, struct ioe_login_slot *slots,
			 size_t slot_count, uint32_t window);

/**
 * Checks a hello and writes the answer, at the provider. A hello is not known to be authentic until
 * most of its cost is paid, so limit how many you take from one source.
 *
 * @param login Receives this side's state.
 * @param context The generator, the policy and the progress callback.
 * @param cache The hellos that have been answered.
 * @param answer Receives the answer.
 * @param answer_len The buffer's size on entry, and the length written on success.
 * @param key The provider's secret.
 * @param key_len Its length in bytes.
 * @param ad Associated data, which both sides must give alike. It may be empty.
 * @param ad_len Its length in bytes.
 * @param hello What the client sent.
 * @param hello_len Its length in bytes.
 * @retval IOE_ERR_REPEATED It was answered before. The answer may have been lost.
 * @retval IOE_ERR_STALE Its time is outside the window.
 * @retval IOE_ERR_FULL The cache has no free slot, or the policy overflowed.
 * @retval IOE_ERR_CREDENTIAL The credential is not the authority's, or was altered.
 * @retval IOE_ERR_FORGED The client lacks the credential's key; or the hello was altered, or is for
 *        another provider or other associated data.
 * @retval IOE_ERR_ENCODING A curve is singular or not in its one valid form.
 * @retval IOE_ERR_ORDINARY A curve is not supersingular.
 * @retval IOE_ERR_SUBGROUP A point has the wrong order.
 * @return Also the errors of ioe_policy_check(), for the client.
 */
int ioe_login_validate(struct ioe_login *login, const struct ioe_login_context *context,
		       struct ioe_login_cache *cache, uint8_t *answer, size_t *answer_len,
		       const uint8_t *key, size_t key_len, const uint8_t *ad, size_t ad_len,
		       const uint8_t *hello, size_t hello_len);

/**
 * Checks the answer, and ends the client's side. Send the confirmation until the provider is heard
 * in the session.
 *
 * @param login This side's state.
 * @param context The generator, the policy and the progress callback.
 * @param session Receives the session.
 * @param confirmation Receives the last message.
 * @param key The client's key, as given to ioe_login_start().
 * @param key_len Its length in bytes.
 * @param answer What the provider sent.
 * @param answer_len Its length in bytes.
 * @retval IOE_ERR_IMPOSTOR The answer is not the pinned provider's to this hello.
 */
int ioe_login_confirm(struct ioe_login *login, const struct ioe_login_context *context,
		      struct ioe_session *session,
		      uint8_t confirmation[IOE_LOGIN_CONFIRMATION_SIZE], const uint8_t *key,
		      size_t key_len, const uint8_t *answer, size_t answer_len);

/**
 * Checks the confirmation, and ends the provider's side. Only this shows that the client is there
 * now, so only this releases its message.
 *
 * @param login This side's state.
 * @param session Receives the session.
 * @param client Receives who logged in. Check that this name and these rights are welcome.
 * @param message Receives the first message, which was in the hello.
 * @param message_len The buffer's size on entry, and the length written on success.
 * @param confirmation What the client sent last.
 * @param confirmation_len Its length in bytes.
 */
int ioe_login_admit(struct ioe_login *login, struct ioe_session *session,
		    struct ioe_identity *client, uint8_t *message, size_t *message_len,
		    const uint8_t *confirmation, size_t confirmation_len);

#ifdef __cplusplus
}
#endif

#endif /* IOE_LOGIN_H_ */
