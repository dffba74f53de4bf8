/* SPDX-License-Identifier: Apache-2.0 */

/* An address may have a session and a handshake at once: only a finished one replaces a session. */

#include "mesh/peers.h"

#include <ioe/session.h>

#include "mesh/identity.h"
#include "mesh/link.h"

/* Time for each message of a handshake to use all its retries. */
#define HANDSHAKE_MS (3 * (CONFIG_IOE_MESH_RETRIES + 1) * CONFIG_IOE_MESH_RETRY_MS)

enum peer_state {
	FREE,
	CONNECTING,
	ANSWERING,
	OPEN,
};

static struct peer {
	enum peer_state state;
	uint16_t address;
	ioe_handle key;
	uint32_t channel;
	/* When the handshake began, or the session was last used. */
	int64_t since;
	struct ioe_identity identity;
} peers[CONFIG_IOE_MESH_PEERS];

static K_MUTEX_DEFINE(lock);
static K_CONDVAR_DEFINE(connected);
/* Why the last answer to the application's handshake was refused. */
static int refusal;

static unsigned int link_of(const struct peer *peer)
{
	return LINK_FIRST_PEER + (peer - peers);
}

static struct peer *find(uint16_t address, enum peer_state state)
{
	ARRAY_FOR_EACH_PTR(peers, peer) {
		if (peer->state == state && peer->address == address) {
			return peer;
		}
	}
	return NULL;
}

static int call(const struct peer *peer, enum ioe_op op, struct ioe_bytes data,
		struct ioe_reply *reply)
{
	return ioe_call(
		&(struct ioe_request){
			.op = op, .key = peer->key, .value = peer->channel, .data = data},
		reply, K_FOREVER);
}

static uint32_t age_of(const struct peer *peer)
{
	const int64_t age = k_uptime_get() - peer->since;

	return (uint32_t)MIN(age, (int64_t)HANDSHAKE_MS);
}

static void release(struct peer *peer)
{
	if (peer == NULL || peer->state == FREE) {
		return;
	}
	if (peer->state == ANSWERING) {
		ioe_link_charge((struct ioe_fragment_origin){peer->address, false}, age_of(peer));
	}
	(void)call(peer, IOE_OP_CLOSE, (struct ioe_bytes){0}, NULL);
	peer->state = FREE;
}

/*
 * A free place; or else that of the unproven handshake whose sender has the most load, counting
 * the time in that place, if it is above `bar`.
 */
static struct peer *make_room(uint64_t bar)
{
	struct peer *victim = NULL;

	ARRAY_FOR_EACH_PTR(peers, peer) {
		if (peer->state == FREE ||
		    (peer->state == ANSWERING && age_of(peer) == HANDSHAKE_MS)) {
			victim = peer;
			break;
		}

		const uint64_t load = (uint64_t)ioe_link_load(peer->address) + age_of(peer);

		if (peer->state == ANSWERING && load >= bar) {
			victim = peer;
			bar = load;
		}
	}
	release(victim);
	return victim;
}

/* One session for each address and each device, and never one in every place. */
static void open_session(struct peer *opened, const struct ioe_identity *identity)
{
	struct peer *idlest = NULL;
	size_t sessions = 1;

	ARRAY_FOR_EACH_PTR(peers, peer) {
		if (peer->state != OPEN) {
			continue;
		}
		if (peer->address == opened->address || is_same_device(&peer->identity, identity)) {
			release(peer);
		} else {
			sessions++;
			idlest = idlest == NULL || peer->since < idlest->since ? peer : idlest;
		}
	}
	if (sessions == ARRAY_SIZE(peers)) {
		release(idlest);
	}
	opened->state = OPEN;
	opened->since = k_uptime_get();
	opened->identity = *identity;
}

static int begin(struct peer *peer, enum peer_state state, uint16_t address,
		 const struct ioe_request *request)
{
	uint8_t first[IOE_HANDSHAKE_MESSAGE_MAX_SIZE];
	struct ioe_reply reply = {.data = first, .len = sizeof(first)};

	if (peer == NULL) {
		return IOE_ERR_FULL;
	}
	IOE_TRY(ioe_call(request, &reply, K_FOREVER));
	*peer = (struct peer){state, address, request->key, reply.value, k_uptime_get()};
	return reply.len > 0
		       ? ioe_link_send(link_of(peer), address, (struct ioe_bytes){first, reply.len})
		       : 0;
}

static int step(struct peer *peer, struct ioe_identity *identity, struct ioe_bytes message)
{
	uint8_t answer[IOE_HANDSHAKE_MESSAGE_MAX_SIZE];
	struct ioe_reply reply = {.data = answer, .len = sizeof(answer)};

	IOE_TRY(call(peer, IOE_OP_HANDSHAKE, message, &reply));
	if (reply.len > 0) {
		IOE_TRY(ioe_link_send(link_of(peer), peer->address,
				      (struct ioe_bytes){answer, reply.len}));
	}
	if (reply.value == 0) {
		return IOE_ERR_STATE;
	}
	open_session(peer, &reply.identity);
	*identity = reply.identity;
	return 0;
}

static int answer(struct ioe_identity *identity, uint16_t source, struct ioe_bytes message)
{
	const bool is_idka = message.data[0] == TYPE_IDKA_HANDSHAKE;
	const struct ioe_request request = {
		.op = IOE_OP_LISTEN,
		.key = is_idka ? ioe_mesh_config->idka_server : ioe_mesh_config->key,
		.peer = is_idka ? 0 : ioe_mesh_config->authority,
	};

	if (request.key == 0) {
		return IOE_ERR_UNSUPPORTED;
	}
	/* The link delivers each message once, so this one is a new attempt. */
	release(find(source, ANSWERING));

	struct peer *peer =
		make_room((uint64_t)ioe_link_load(source) + CONFIG_IOE_MESH_PATIENCE_MS);

	IOE_TRY(begin(peer, ANSWERING, source, &request));

	const int err = step(peer, identity, message);

	if (err != IOE_ERR_STATE) {
		release(peer);
	}
	return err;
}

int ioe_peers_take_handshake(struct ioe_identity *identity, uint16_t source,
			     struct ioe_bytes message)
{
	const uint8_t index =
		message.data[0] -
		(message.data[0] >= TYPE_IDKA_HANDSHAKE ? TYPE_IDKA_HANDSHAKE : TYPE_CLS_HANDSHAKE);
	int err = IOE_ERR_NOT_FOUND;

	(void)k_mutex_lock(&lock, K_FOREVER);

	struct peer *peer = find(source, index == 1 ? CONNECTING : ANSWERING);

	if (index == 0) {
		err = answer(identity, source, message);
	} else if (peer != NULL) {
		err = step(peer, identity, message);
		if (index == 1) {
			refusal = err;
			(void)k_condvar_broadcast(&connected);
		}
	}
	(void)k_mutex_unlock(&lock);
	return err;
}

/* A refused answer may have been someone else's, so only the deadline ends the wait. */
static int await_session(const struct peer *peer)
{
	refusal = IOE_ERR_TIMEOUT;
	while (peer->state == CONNECTING) {
		const int64_t left = HANDSHAKE_MS - age_of(peer);

		if (k_condvar_wait(&connected, &lock, K_MSEC(left)) != 0) {
			return peer->state == CONNECTING ? refusal : 0;
		}
	}
	return 0;
}

int ioe_peers_connect(uint16_t address, ioe_handle key, struct ioe_bytes name)
{
	const struct ioe_request request = {
		.op = IOE_OP_CONNECT,
		.key = key,
		.peer = key == ioe_mesh_config->key ? ioe_mesh_config->authority : 0,
		.name = name,
	};

	if (!BT_MESH_ADDR_IS_UNICAST(address)) {
		return IOE_ERR_ARGUMENT;
	}
	(void)k_mutex_lock(&lock, K_FOREVER);
	release(find(address, OPEN));

	struct peer *peer = make_room(0);
	int err = begin(peer, CONNECTING, address, &request);

	if (err == 0) {
		err = await_session(peer);
	}
	if (err != 0) {
		release(peer);
	}
	(void)k_mutex_unlock(&lock);
	/* The other side has no session until the last message arrives. */
	return err != 0 ? err : ioe_link_wait(link_of(peer));
}

static int use_session(enum ioe_op op, struct ioe_reply *reply, uint16_t address,
		       struct ioe_bytes data)
{
	(void)k_mutex_lock(&lock, K_FOREVER);

	struct peer *peer = find(address, OPEN);
	const int err = peer != NULL ? call(peer, op, data, reply) : IOE_ERR_NOT_FOUND;

	if (err == 0) {
		peer->since = k_uptime_get();
	} else if (err == IOE_ERR_REVOKED || err == IOE_ERR_EXPIRED || err == IOE_ERR_EXHAUSTED) {
		release(peer);
	}
	(void)k_mutex_unlock(&lock);
	return err;
}

int ioe_peers_open(struct ioe_reply *reply, uint16_t source, struct ioe_bytes message)
{
	return use_session(IOE_OP_OPEN, reply, source, message);
}

int ioe_peers_seal(struct ioe_reply *reply, uint16_t address, struct ioe_bytes plaintext)
{
	return use_session(IOE_OP_SEAL, reply, address, plaintext);
}

int ioe_peers_close(uint16_t address)
{
	(void)k_mutex_lock(&lock, K_FOREVER);

	struct peer *peer = find(address, OPEN);

	release(peer);
	(void)k_mutex_unlock(&lock);
	return peer != NULL ? 0 : IOE_ERR_NOT_FOUND;
}
