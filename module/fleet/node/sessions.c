/* SPDX-License-Identifier: Apache-2.0 */

/* An address may have a session and a handshake at once: only a finished one replaces a session. */

#include <ioe/session.h>

#include "fleet/gateway/ledger.h"
#include "fleet/node/parts.h"

#define SWEEP_MS 60000

#define EACH_PEER(node)                                                                            \
	for (struct peer *each = (node)->peers; each < (node)->peers + (node)->peers_used; each++)

struct peer *ioe_sessions_find(const struct node *node, ioe_address address, enum peer_state state)
{
	EACH_PEER(node) {
		if (each->state == state && each->address == address) {
			return each;
		}
	}
	return NULL;
}

static bool is_login(const struct peer *peer)
{
	return IOE_HAS(PQID) && peer->login != NO_LOGIN;
}

static bool is_logging_in(const struct peer *peer)
{
	return is_login(peer) && peer->state == PEER_CONNECTING;
}

static uint32_t age_of(const struct node *node, const struct peer *peer, int64_t now)
{
	return (uint32_t)IOE_MIN(now - peer->since, (int64_t)node->pace->handshake);
}

static uint32_t charge(const struct node *node, ioe_address address, uint32_t ms)
{
	const struct ioe_link *link = node->config->link;

	return link->charge != NULL ? link->charge(link->context, address, ms) : 0;
}

/* Whatever waits for it is told at the next poll, and keeps its place until then. */
static void release(const struct node *node, struct peer *peer, int why)
{
	if (peer == NULL || peer->state == PEER_FREE) {
		return;
	}
	if (peer->state == PEER_ANSWERING) {
		(void)charge(node, peer->address, age_of(node, peer, node_now(node)));
	}
	/* It fails only if the key is gone, and then the channel is too. */
	__attribute__((unused)) const int err =
		ioe_service_close(node->service, peer->key, peer->channel);

	peer->state = PEER_FREE;
	peer->refusal = why;
}

/*
 * A free place; or else that of the unproven handshake whose sender has the most load, counting
 * the time in that place, if it is above `bar`.
 */
static struct peer *make_room(struct node *node, uint64_t bar)
{
	const int64_t now = node_now(node);
	struct peer *victim = NULL;

	EACH_PEER(node) {
		if (each->state != PEER_FREE || each->waiter != WAITER_NONE) {
			continue;
		}
		/* Its lane may still have a login's notice, which the next letter would replace. */
		if (!is_login(each) || !each->is_sending) {
			return each;
		}
		victim = each;
	}
	if (node->peers_used < node->peer_count) {
		return &node->peers[node->peers_used++];
	}
	if (victim != NULL) {
		return victim;
	}
	EACH_PEER(node) {
		if (each->state != PEER_ANSWERING) {
			continue;
		}

		const uint64_t load =
			(uint64_t)charge(node, each->address, 0) + age_of(node, each, now);

		if (load >= bar) {
			victim = each;
			bar = load;
		}
	}
	release(node, victim, 0);
	return victim;
}

/* One session for each address and each device, and never one in every place. */
static void open_session(const struct node *node, struct peer *opened,
			 const struct ioe_identity *identity)
{
	struct peer *idlest = NULL;
	size_t sessions = 1;

	EACH_PEER(node) {
		if (each->state != PEER_OPEN) {
			continue;
		}
		if (each->address == opened->address || is_same_device(&each->identity, identity)) {
			release(node, each, IOE_ERR_CANCELLED);
		} else {
			sessions++;
			idlest = idlest == NULL || each->since < idlest->since ? each : idlest;
		}
	}
	if (sessions == node->peer_count) {
		release(node, idlest, IOE_ERR_FULL);
	}
	opened->state = PEER_OPEN;
	opened->since = node_now(node);
	opened->identity = *identity;
}

static int send_step(struct node *node, struct peer *peer, const uint8_t *bytes, size_t len)
{
	struct ioe_bytes message = {bytes, len};

	if (len == 0) {
		return 0;
	}

	const int err = is_login(peer) ? 0 : ioe_proof_attach(node, &message, peer->address);

	peer->awaits_proof = err == IOE_ERR_NO_PROOF;
	if (peer->awaits_proof) {
		peer->refusal = err;
		/* A new tree within a handshake ends it: the last message cannot wait. */
		return bytes[0] == IOE_TYPE_CLS_HANDSHAKE_3 || bytes[0] == IOE_TYPE_IDKA_HANDSHAKE_3
			       ? err
			       : 0;
	}
	IOE_TRY(err);

	const int result = node_send(node, lane_of(node, peer), peer->address, message);

	return IOE_MIN(result, 0);
}

/* The place is taken once its channel is. */
static void occupy(const struct node *node, struct peer *peer, enum peer_state state,
		   ioe_address address, ioe_handle key)
{
	*peer = (struct peer){.state = state,
			      .address = address,
			      .channel = peer->channel,
			      .key = key,
			      .refusal = IOE_ERR_TIMEOUT,
			      .since = node_now(node)};
}

static ioe_handle anchor_of(const struct node *node, ioe_handle key)
{
	return key == node->keys->key ? node->keys->authority : 0;
}

static int begin_handshake(struct node *node, struct peer *peer, ioe_address address,
			   ioe_handle key, struct ioe_bytes name)
{
	uint8_t first[IOE_HANDSHAKE_MESSAGE_MAX_SIZE];
	size_t len = sizeof(first);

	IOE_TRY(ioe_service_connect(node->service, key, anchor_of(node, key), &peer->channel, first,
				    &len, name, IOE_NO_BYTES));
	occupy(node, peer, PEER_CONNECTING, address, key);
	return send_step(node, peer, first, len);
}

/* From an application's call, so the outgoing buffer is free unless a report waits there. */
static int begin_login(struct node *node, struct peer *peer, ioe_address address,
		       struct ioe_bytes name, enum waiter waiter)
{
	if (waiter == WAITER_REPORT || name.len != node->config->gateway_name.len) {
		return IOE_ERR_UNSUPPORTED;
	}
	peer->channel = 0;
	occupy(node, peer, PEER_CONNECTING, address, IOE_HANDLE_LOGIN_KEY);
	return ioe_logins_greet(node, peer, node->outgoing, true);
}

int ioe_sessions_connect(struct node *node, ioe_address address, ioe_handle key,
			 struct ioe_bytes name, enum waiter waiter)
{
	IOE_TRY(address != IOE_TO_ALL ? 0 : IOE_ERR_ARGUMENT);
	IOE_TRY(ioe_sessions_find(node, address, PEER_CONNECTING) == NULL ? 0 : IOE_ERR_BUSY);

	struct peer *peer = ioe_sessions_find(node, address, PEER_OPEN);

	/* Even if this fails, nothing that is meant for the one may then go to the other. */
	if (peer != NULL && (peer->identity.name_len != name.len ||
			     memcmp(peer->identity.name, name.data, name.len) != 0)) {
		release(node, peer, IOE_ERR_CANCELLED);
	}
	peer = make_room(node, 0);

	IOE_TRY(peer != NULL ? 0 : IOE_ERR_FULL);

	const int err = IOE_HAS(PQID) && ioe_logins_are_needed_with(node, name)
				? begin_login(node, peer, address, name, waiter)
				: begin_handshake(node, peer, address, key, name);

	if (err != 0) {
		release(node, peer, err);
		return err;
	}
	peer->waiter = waiter;
	return IOE_PENDING;
}

static int step(struct node *node, struct peer *peer, struct ioe_identity *identity,
		struct ioe_bytes message)
{
	uint8_t *answer = node->scratch;
	size_t len = is_login(peer) ? node->message_max : IOE_HANDSHAKE_MESSAGE_MAX_SIZE;

	IOE_TRY(ioe_service_handshake(node->service, peer->key, peer->channel, identity, answer,
				      &len, IOE_NO_BYTES, message));

	const int err = identity->name_len > 0 ? ioe_logins_check_peer(node, peer, identity) : 0;

	if (err != 0) {
		release(node, peer, err);
		return err;
	}
	IOE_TRY(send_step(node, peer, answer, len));
	if (identity->name_len == 0) {
		return IOE_PENDING;
	}
	open_session(node, peer, identity);
	if (is_login(peer) && HAS_LEDGER(node)) {
		ioe_logins_notify(node, peer, IOE_NOTICE_KNOWN_CLIENT);
	}
	return 0;
}

void ioe_sessions_resume(struct node *node)
{
	struct ioe_identity nobody;

	EACH_PEER(node) {
		if (each->awaits_proof && each->state != PEER_FREE) {
			each->refusal = IOE_ERR_TIMEOUT;
			(void)step(node, each, &nobody, IOE_NO_BYTES);
		}
	}
}

/* A key of 0 finds a login. */
static struct peer *find_answering(const struct node *node, ioe_address address, ioe_handle key)
{
	EACH_PEER(node) {
		if (each->state == PEER_ANSWERING && each->address == address &&
		    is_login(each) == (key == 0) &&
		    (key == 0 || (each->key == node->keys->earlier_idka_server) ==
					 (key == node->keys->earlier_idka_server))) {
			return each;
		}
	}
	return NULL;
}

static struct peer *make_room_for_stranger(struct node *node, ioe_address source)
{
	return make_room(node, (uint64_t)charge(node, source, 0) + node->pace->patience);
}

static int answer(struct node *node, struct ioe_identity *identity, ioe_address source,
		  struct ioe_bytes message, ioe_handle key)
{
	IOE_TRY(key != 0 ? 0 : IOE_ERR_UNSUPPORTED);

	/* A repeat gets the same answer, and any other is a new attempt. */
	struct peer *earlier = find_answering(node, source, key);
	const int result = earlier != NULL ? step(node, earlier, identity, message) : IOE_ERR_TAKEN;

	if (result == IOE_PENDING) {
		return result;
	}
	release(node, earlier, 0);

	struct peer *peer = make_room_for_stranger(node, source);

	IOE_TRY(peer != NULL ? 0 : IOE_ERR_FULL);
	IOE_TRY(ioe_service_listen(node->service, key, anchor_of(node, key), &peer->channel,
				   IOE_NO_BYTES));
	occupy(node, peer, PEER_ANSWERING, source, key);

	const int err = step(node, peer, identity, message);

	if (err != IOE_PENDING) {
		release(node, peer, err);
	}
	return err;
}

/* A hello costs its sender much, so while there is room, only an authentic one replaces it. */
static int answer_hello(struct node *node, struct ioe_identity *identity, ioe_address source,
			struct ioe_bytes hello)
{
	const bool is_short = hello.data[0] == IOE_TYPE_LOGIN_SHORT_HELLO;
	struct peer *earlier = find_answering(node, source, 0);

	IOE_TRY(hello.len >= IOE_KEM_PUBLIC_ ? 0 : IOE_ERR_LENGTH);

	const uint8_t *mark = hello_mark(hello.data);

	if (earlier != NULL && memcmp(earlier->hello, mark, sizeof(earlier->hello)) == 0) {
		return IOE_PENDING;
	}

	struct peer *peer = make_room_for_stranger(node, source);

	if (peer == NULL) {
		release(node, earlier, 0);
		peer = earlier;
	}
	IOE_TRY(peer != NULL ? 0 : IOE_ERR_FULL);
	IOE_TRY(ioe_service_listen(node->service, IOE_HANDLE_PROVIDER_KEY, 0, &peer->channel,
				   IOE_NO_BYTES));
	occupy(node, peer, PEER_ANSWERING, source, IOE_HANDLE_PROVIDER_KEY);
	peer->login = is_short ? SHORT_LOGIN : WHOLE_LOGIN;
	memcpy(peer->hello, mark, sizeof(peer->hello));

	const int err = is_short && !HAS_LEDGER(node) ? IOE_ERR_NOT_FOUND
						      : step(node, peer, identity, hello);

	if (err == IOE_PENDING) {
		release(node, earlier != peer ? earlier : NULL, 0);
		return err;
	}
	release(node, peer, err);
	if (err == IOE_ERR_NOT_FOUND) {
		ioe_logins_notify(node, peer, IOE_NOTICE_UNKNOWN_CLIENT);
		return IOE_PENDING;
	}
	return err;
}

/* Its sender would have a session, and send an order in it, before this node could refuse. */
static bool is_from_gateway_to_log_in_to(const struct node *node, ioe_address source)
{
	ioe_address gateway = IOE_TO_GATEWAY;

	return IOE_HAS(PQID) && ioe_logins_are_needed_with(node, node->config->gateway_name) &&
	       node_resolve(node, &gateway) == 0 && gateway == source;
}

int ioe_sessions_shake(struct node *node, struct ioe_identity *identity, ioe_address source,
		       struct ioe_bytes message)
{
	const struct ioe_node_keys *keys = node->keys;
	const uint8_t type = message.data[0];
	const bool is_answer = type == IOE_TYPE_CLS_HANDSHAKE_2 ||
			       type == IOE_TYPE_IDKA_HANDSHAKE_2 || type == IOE_TYPE_LOGIN_ANSWER;
	int result = IOE_ERR_NOT_FOUND;

	if (type == IOE_TYPE_LOGIN_HELLO || type == IOE_TYPE_LOGIN_SHORT_HELLO) {
		return IOE_HAS(PQID) && IOE_HAS(SERVICE_GATEWAY) && node->config->is_gateway
			       ? answer_hello(node, identity, source, message)
			       : IOE_ERR_UNSUPPORTED;
	}
	if (type == IOE_TYPE_CLS_HANDSHAKE_1) {
		IOE_TRY(is_from_gateway_to_log_in_to(node, source) ? IOE_ERR_DENIED : 0);
		return answer(node, identity, source, message, keys->key);
	}
	/* Nothing shows which master key the node's is from, and it refuses the other's answer. */
	if (type == IOE_TYPE_IDKA_HANDSHAKE_1) {
		result = answer(node, identity, source, message, keys->idka_server);
		if (result == IOE_PENDING) {
			(void)answer(node, identity, source, message, keys->earlier_idka_server);
		}
		return result;
	}
	EACH_PEER(node) {
		if (result < 0 && each->address == source &&
		    each->state == (is_answer ? PEER_CONNECTING : PEER_ANSWERING)) {
			result = step(node, each, identity, message);
			/* A refused answer may have been someone else's, so only the deadline ends
			 * the wait. */
			each->refusal = result < 0 ? result : each->refusal;
		}
	}
	return result;
}

void ioe_sessions_sent(struct node *node, struct peer *peer, int result)
{
	/* The other side has no session until the last message arrives. */
	if (peer->is_sending && peer->state == PEER_OPEN && peer->waiter != WAITER_NONE &&
	    result != 0) {
		release(node, peer, result);
	}
	/* A hello may take minutes to leave, and the wait for its answer begins only then. */
	if (peer->is_sending && is_logging_in(peer)) {
		peer->since = node_now(node);
	}
	peer->is_sending = false;
}

/* The node may have become post-quantum since it began. */
static struct peer *find_usable(const struct node *node, ioe_address address)
{
	struct peer *peer = ioe_sessions_find(node, address, PEER_OPEN);

	if (peer != NULL && ioe_logins_check_peer(node, peer, &peer->identity) != 0) {
		release(node, peer, IOE_ERR_DENIED);
		return NULL;
	}
	return peer;
}

static int after_use(const struct node *node, struct peer *peer, int result)
{
	if (result == 0) {
		peer->since = node_now(node);
	} else if (result == IOE_ERR_REVOKED || result == IOE_ERR_EXPIRED ||
		   result == IOE_ERR_EXHAUSTED || result == IOE_ERR_NO_PROOF) {
		release(node, peer, result);
	}
	return result;
}

int ioe_sessions_open(struct node *node, struct ioe_identity *sender, size_t *len,
		      ioe_address source, struct ioe_bytes message)
{
	struct peer *peer = find_usable(node, source);

	IOE_TRY(peer != NULL ? 0 : IOE_ERR_NOT_FOUND);
	return after_use(node, peer,
			 ioe_service_open(node->service, peer->key, peer->channel, sender,
					  node->scratch, len, IOE_NO_BYTES, message));
}

int ioe_sessions_send(struct node *node, ioe_address address, enum content content, size_t len)
{
	struct peer *peer = find_usable(node, address);
	uint8_t *buffer = node->outgoing;
	size_t sealed_len = node->message_max;
	int result = IOE_ERR_NOT_FOUND;

	buffer[0] = content;
	if (peer != NULL) {
		result = after_use(node, peer,
				   ioe_service_seal(node->service, peer->key, peer->channel, buffer,
						    &sealed_len, IOE_NO_BYTES,
						    IOE_BYTES(buffer, 1 + len)));
	}
	if (result == 0) {
		result = node_send(node, IOE_LANE_APPLICATION, address,
				   IOE_BYTES(buffer, sealed_len));
	}
	ioe_wipe(buffer, 1 + len);
	return result;
}

int ioe_sessions_close(struct node *node, ioe_address address, enum peer_state state)
{
	struct peer *peer = ioe_sessions_find(node, address, state);

	release(node, peer, IOE_ERR_CANCELLED);
	return peer != NULL ? 0 : IOE_ERR_NOT_FOUND;
}

static void tell_waiter(struct node *node, struct peer *peer)
{
	struct ioe_event event = {.type = IOE_EVENT_CONNECTED,
				  .result = peer->state == PEER_OPEN ? 0 : peer->refusal,
				  .source = peer->address};

	if (peer->waiter == WAITER_REPORT) {
		event.type = IOE_EVENT_SENT;
		if (event.result == 0) {
			event.result = ioe_sessions_send(node, peer->address, CONTENT_TO_FORWARD,
							 node->report_len);
		}
		node->report_len = 0;
		release(node, peer, 0);
	} else if (peer->waiter == WAITER_LASTING) {
		event.result = event.result == 0 ? ioe_lasting_begin(node, peer) : event.result;
		release(node, peer, 0);
	}
	peer->waiter = WAITER_NONE;
	if (event.result != IOE_PENDING) {
		node_tell(node, &event);
	}
}

/* Without a ledger, such a session ends at its next use. */
static void end_if_refused(const struct node *node, struct peer *peer)
{
	const struct ioe_identity identity = peer->identity;
	const int err = ioe_ledger_check(node->ledger, &identity);

	if (err != 0) {
		release(node, peer, err);
		node_tell(node, &(struct ioe_event){.type = IOE_EVENT_SESSION_ENDED,
						    .result = err,
						    .source = peer->address,
						    .identity = &identity});
	}
}

static void watch_login(struct node *node, struct peer *peer, int64_t now)
{
	const int err = ioe_logins_follow_clock(node, peer);

	if (err != 0) {
		release(node, peer, err);
	} else if (peer->is_sending) {
		peer->since = now;
	} else if (node->config->has_woken && age_of(node, peer, now) == node->pace->handshake) {
		/* It may have slept through the news of another provider. */
		(void)ioe_catch_up_ask(node, peer->address);
	}
}

int64_t ioe_sessions_run(struct node *node)
{
	const int64_t now = node_now(node);
	/* An announcement that is due may be for a new bulletin. */
	const bool sweeps = HAS_LEDGER(node) && (now >= node->sweep_due || now >= node->news.due);
	int64_t due = NEVER;

	EACH_PEER(node) {
		if (each->state == PEER_OPEN && sweeps) {
			end_if_refused(node, each);
		}
		if (is_logging_in(each)) {
			watch_login(node, each, now);
		}
		if (each->state != PEER_OPEN && age_of(node, each, now) == node->pace->handshake) {
			release(node, each, each->refusal);
		}
		if (each->waiter != WAITER_NONE &&
		    (each->state == PEER_FREE || (each->state == PEER_OPEN && !each->is_sending))) {
			tell_waiter(node, each);
			/* Its handler may have begun another, in any place. */
			due = now;
		}
		if (each->state == PEER_CONNECTING || each->state == PEER_ANSWERING) {
			due = IOE_MIN(due, each->awaits_proof ? ioe_proof_ask_again(node) : NEVER);
			due = IOE_MIN(due, each->since + node->pace->handshake);
		}
	}
	node->sweep_due = sweeps ? now + SWEEP_MS : node->sweep_due;
	return HAS_LEDGER(node) ? IOE_MIN(due, node->sweep_due) : due;
}
