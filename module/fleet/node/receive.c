/* SPDX-License-Identifier: Apache-2.0 */

/* Hands each message to what its type calls for, and what comes of it to the application. */

#include "fleet/gateway/ledger.h"
#include "fleet/node/parts.h"
#include "transport/statement.h"

struct arrival {
	struct node *node;
	struct ioe_event event;
	struct ioe_identity identity;
	/* Its sender's, if one came with it. */
	struct ioe_bytes proof;
	/* Of the plaintext in the scratch buffer. */
	size_t len;
	/* That of a reading which the ledger has taken. */
	uint64_t epoch;
	bool is_to_all;
	bool raises_event;
	/* Whether its sender is still a stranger, though the message was not refused. */
	bool is_unproven;
};

/* Each of these says that it has a use for the message, by this call. */
static void expect(struct arrival *arrival, enum ioe_event_type type, bool has_identity)
{
	arrival->raises_event = true;
	arrival->event.type = type;
	arrival->event.identity = has_identity ? &arrival->identity : NULL;
}

static enum ioe_form form_of(struct ioe_bytes message)
{
	return IOE_HAS(PQID) && is_post_quantum(BYTES(message)) ? IOE_FORM_POST_QUANTUM
								: IOE_FORM_CLASSICAL;
}

/* In a mixed fleet the same thing comes in two forms, and the other one is no fault. */
static bool is_other_form(struct arrival *arrival, int result)
{
	const bool is_other = IOE_HAS(PQID) &&
			      (result == IOE_ERR_MISMATCH || result == IOE_ERR_UNSUPPORTED) &&
			      (form_of(arrival->event.message) == IOE_FORM_POST_QUANTUM) !=
				      node_status(arrival->node).is_post_quantum;

	arrival->raises_event &= !is_other;
	return is_other;
}

static int take_bulletin(struct arrival *arrival)
{
	struct node *node = arrival->node;

	IOE_TRY(IOE_HAS(BULLETIN) && node->keys->issuer != 0 ? 0 : IOE_ERR_UNSUPPORTED);
	expect(arrival, IOE_EVENT_BULLETIN, false);

	const int err = ioe_service_apply_bulletin(node->service, node->keys->issuer, NULL,
						   arrival->event.message);

	IOE_TRY(is_other_form(arrival, err) ? IOE_ERR_UNSUPPORTED : err);
	ioe_catch_up_on_bulletin(node, arrival->event.source);
	return 0;
}

static int take_announcement(struct arrival *arrival)
{
	struct node *node = arrival->node;
	const struct ioe_bytes message = arrival->event.message;

	/* Where the address matters, the gateway also sends one that signs it. */
	if (node->config->gateway_name.len == 0 ||
	    (node->config->link->can_broadcast && message.data[0] == IOE_TYPE_EPOCH_ANNOUNCEMENT)) {
		return IOE_ERR_UNSUPPORTED;
	}
	expect(arrival, IOE_EVENT_EPOCH, false);

	const int err = ioe_service_accept_epoch(node->service, node->keys->authority, 0,
						 node->config->gateway_name, message);

	if (is_other_form(arrival, err)) {
		ioe_catch_up_overhear(node, arrival->event.source, arrival->is_to_all, message);
	}
	IOE_TRY(err);
	ioe_catch_up_hear(node, message);
	return 0;
}

static int take_proof(struct arrival *arrival)
{
	return ioe_proof_take(arrival->node, arrival->event.message);
}

static int take_login_key(struct arrival *arrival)
{
	IOE_TRY(ioe_service_apply_annex(arrival->node->service, arrival->event.message));
	ioe_catch_up_on_annexes(arrival->node);
	return 0;
}

static int take_parcel(struct arrival *arrival)
{
	struct node *node = arrival->node;

	IOE_TRY(IOE_HAS(RENEWAL) && node->keys->key != 0 ? 0 : IOE_ERR_UNSUPPORTED);
	expect(arrival, IOE_EVENT_RENEWAL, false);
	IOE_TRY(ioe_service_accept_renewal(node->service, arrival->event.message));
	/* Under another key, the reading that is on its way would get a second receipt. */
	node->failover.tries_left = 0;
	return 0;
}

static int take_notice(struct arrival *arrival)
{
	struct node *node = arrival->node;
	const struct ioe_bytes notice = arrival->event.message;
	const struct ioe_notice *fields = (const void *)notice.data;

	IOE_TRY(node->config->gateway_name.len > 0 ? 0 : IOE_ERR_UNSUPPORTED);
	IOE_TRY(notice.len == sizeof(*fields) ? 0 : IOE_ERR_LENGTH);
	if (IOE_HAS(PQID) && fields->kind == IOE_NOTICE_UNKNOWN_CLIENT) {
		return ioe_logins_take_unknown(node, arrival->event.source, fields->subject);
	}
	if (IOE_HAS(PQID) && fields->kind == IOE_NOTICE_KNOWN_CLIENT) {
		return ioe_service_apply_notice(node->service, node->keys->key, notice);
	}
	/* Anyone can forge these, so a node takes only one for each reading that it sends. */
	IOE_TRY(node->has_taken_notice ? IOE_ERR_REPEATED : 0);
	IOE_TRY(ioe_service_apply_notice(node->service, node->keys->key, notice));
	node->has_taken_notice = true;
	/* The gateway may have lost its state, or hold a bulletin that this node lacks. */
	if (fields->kind != IOE_NOTICE_KNOWN_KEY) {
		(void)ioe_catch_up_ask(node, IOE_TO_GATEWAY);
	}
	return 0;
}

/* A proof of another tree, or one where none is needed, leaves the message itself to decide. */
static void apply_proof(const struct arrival *arrival)
{
	if (arrival->proof.len > 0 && arrival->proof.data[0] == IOE_TYPE_PROOF) {
		__attribute__((unused)) const int err =
			ioe_service_apply_annex(arrival->node->service, arrival->proof);
	}
}

/* The service may refuse a message unread, so one may be too short to have that subject. */
static void notify_source(const struct arrival *arrival, enum ioe_notice_kind kind,
			  size_t subject_at)
{
	const struct ioe_event *event = &arrival->event;

	if (event->message.len >= subject_at + sizeof(((struct ioe_notice *)0)->subject)) {
		node_notify(arrival->node, event->source, kind, event->message.data + subject_at);
	}
}

static int take_command(struct arrival *arrival)
{
	struct node *node = arrival->node;
	struct ioe_event *event = &arrival->event;

	expect(arrival, IOE_EVENT_COMMAND, true);
	apply_proof(arrival);
	arrival->len = node->message_max;

	const int err = ioe_service_accept_command(
		node->service, node->keys->authority, node->keys->key, node->config->command_rights,
		&arrival->identity, node->scratch, &arrival->len, event->message);
	const bool is_taken = err == 0 || err == IOE_ERR_REPEATED;

	IOE_TRY(is_other_form(arrival, err) ? err : 0);
	event->payload = IOE_BYTES(node->scratch, arrival->len);
	/* After any other error it may pass later, so its gateway offers it again. */
	if (is_taken || err == IOE_ERR_DENIED || err == IOE_ERR_STALE || err == IOE_ERR_EXPIRED ||
	    err == IOE_ERR_REVOKED) {
		notify_source(arrival,
			      is_taken ? IOE_NOTICE_COMMAND_TAKEN : IOE_NOTICE_COMMAND_REFUSED,
			      IOE_HEADER_SIZE + 4);
	}
	return err;
}

static int take_sealed(struct arrival *arrival)
{
	struct ioe_event *event = &arrival->event;

	expect(arrival, IOE_EVENT_PRIVATE, true);
	arrival->len = arrival->node->message_max;
	/* One of an unknown session is answered. */
	arrival->is_unproven = true;
	IOE_TRY(ioe_lasting_take(arrival->node, &arrival->identity, &arrival->len, event->source,
				 event->message));
	arrival->is_unproven = false;
	event->payload = IOE_BYTES(arrival->node->scratch, arrival->len);
	arrival->raises_event = arrival->len > 0;
	return 0;
}

/* Some refusals come before the signature is checked, so their answers are a stranger's work. */
static void bring_up_to_date(const struct arrival *arrival, uint64_t epoch, int result)
{
	const ioe_address source = arrival->event.source;

	if (result == IOE_ERR_STALE || result == IOE_ERR_REVOKED || result == IOE_ERR_EXPIRED) {
		if (ioe_strangers_admit(arrival->node, source, WORK_NEWS) != 0) {
			return;
		}
		ioe_strangers_charge(arrival->node, source, WORK_NEWS);
	} else if (result != 0 || epoch == arrival->node->news.epoch) {
		return;
	}
	ioe_news_offer_since(arrival->node, source, form_of(without_note(arrival->event.message)),
			     epoch, result);
}

static int take_handshake(struct arrival *arrival)
{
	const struct ioe_event *event = &arrival->event;

	apply_proof(arrival);

	const int result = ioe_sessions_shake(arrival->node, &arrival->identity, event->source,
					      event->message);

	if (result == IOE_PENDING) {
		arrival->is_unproven = true;
		return 0;
	}
	expect(arrival, IOE_EVENT_SESSION, true);
	IOE_TRY(result);
	ioe_strangers_forgive(arrival->node, event->source);
	return HAS_LEDGER(arrival->node)
		       ? ioe_ledger_note_address(arrival->node->ledger, &arrival->identity,
						 event->source)
		       : 0;
}

/* A client whose clock stood still needs the time, and perhaps a bulletin. */
static int take_hello(struct arrival *arrival)
{
	const int result = take_handshake(arrival);

	if (result == IOE_ERR_STALE || result == IOE_ERR_EXPIRED) {
		bring_up_to_date(arrival, arrival->node->news.epoch, result);
	}
	return result;
}

static int take_from_session(struct arrival *arrival)
{
	struct node *node = arrival->node;
	struct ioe_event *event = &arrival->event;

	expect(arrival, IOE_EVENT_PRIVATE, true);
	arrival->len = node->message_max;
	IOE_TRY(ioe_sessions_open(node, &arrival->identity, &arrival->len, event->source,
				  event->message));
	if (arrival->len == 0 || node->scratch[0] > CONTENT_TO_FORWARD) {
		return IOE_ERR_TYPE;
	}

	const struct ioe_bytes content = {node->scratch + 1, arrival->len - 1};

	if (node->scratch[0] == CONTENT_PRIVATE) {
		event->payload = content;
		return 0;
	}
	event->type = IOE_EVENT_FORWARDING;
	/* That session was for this one report. */
	(void)ioe_sessions_close(node, event->source, PEER_OPEN);
	IOE_TRY(node->config->forward_to != 0 ? 0 : IOE_ERR_UNSUPPORTED);
	return is_report(content) ? ioe_pool_add(node, &arrival->identity, content) : IOE_ERR_TYPE;
}

static int take_query(struct arrival *arrival)
{
	const struct ioe_bytes query = arrival->event.message;

	IOE_TRY(query.len > IOE_HEADER_SIZE ? 0 : IOE_ERR_LENGTH);

	const uint8_t *body = query.data + IOE_HEADER_SIZE;
	struct asker asker = {.address = arrival->event.source, .wants = WANT_ANNOUNCEMENT};
	size_t size = IOE_NEWS_QUESTION_SIZE;

	if (query.data[0] == IOE_TYPE_BULLETIN_QUERY) {
		asker.wants = WANT_UNADDRESSED;
		size = 4;
	} else if (body[0] != IOE_TOPIC_NEWS) {
		asker.wants = WANT_ANNEX;
		size = sizeof(asker.question);
	}
	if (query.len != IOE_HEADER_SIZE + size || query.data[1] != 1 ||
	    (query.data[2] != IOE_FORM_CLASSICAL &&
	     (query.data[2] != IOE_FORM_POST_QUANTUM || asker.wants != WANT_ANNOUNCEMENT))) {
		return IOE_ERR_LENGTH;
	}
	/* A number above the gateway's may be of an earlier term. */
	if (asker.wants == WANT_ANNEX) {
		memcpy(&asker.question, body, size);
	} else if (ioe_get_be32(body + size - 4) != node_status(arrival->node).bulletin) {
		asker.wants |= WANT_BULLETIN;
	}
	ioe_news_offer(arrival->node, asker, query.data[2]);
	arrival->is_unproven = true;
	return 0;
}

/* In the ledger, or else in the service's replay caches. */
static int take_once(struct arrival *arrival)
{
	struct node *node = arrival->node;
	const struct ioe_node_keys *keys = node->keys;
	struct ioe_event *event = &arrival->event;
	const size_t note = ioe_note_len(BYTES(event->message));
	uint32_t must_announce = 0;

	arrival->len = node->message_max;
	if (HAS_LEDGER(node)) {
		struct ioe_taking taking = {.message = event->message,
					    .buffer = node->scratch,
					    .buffer_size = node->message_max};

		IOE_TRY(ioe_ledger_take(node->ledger, &taking, 1));
		arrival->identity = taking.sender;
		arrival->len = is_report(event->message) ? taking.payload.len : 0;
		event->payload = taking.payload;
		arrival->epoch = taking.mark.epoch;
		return taking.result;
	}
	IOE_TRY(is_report(event->message)
			? ioe_service_unsigncrypt_reading(
				  node->service, keys->receiver, keys->group, &must_announce,
				  node->scratch, &arrival->len, IOE_NO_BYTES, event->message)
			: ioe_service_verify_reading(node->service, keys->authority,
						     &arrival->identity, &must_announce,
						     node->scratch, &arrival->len,
						     IOE_BYTES(event->message.data, note),
						     without_note(event->message)));
	event->payload = IOE_BYTES(node->scratch, arrival->len);
	node->news.due = must_announce != 0 ? 0 : node->news.due;
	return 0;
}

static int take_reading(struct arrival *arrival)
{
	struct node *node = arrival->node;
	const struct ioe_event *event = &arrival->event;

	expect(arrival, IOE_EVENT_READING, true);

	const int result = take_once(arrival);
	const size_t epoch_at = ioe_note_len(BYTES(event->message)) + IOE_HEADER_SIZE;

	if (event->message.data[0] == IOE_TYPE_COMPACT_READING) {
		/* Under a key or an epoch that the gateway lacks, it looks forged. */
		if (result == IOE_ERR_NOT_FOUND || (result == IOE_ERR_FORGED && HAS_LEDGER(node))) {
			notify_source(arrival, IOE_NOTICE_UNKNOWN_KEY, IOE_HEADER_SIZE);
		}
		bring_up_to_date(arrival, arrival->epoch, result);
	} else if (event->message.len >= epoch_at + 8) {
		bring_up_to_date(arrival, ioe_get_be64(event->message.data + epoch_at), result);
	}
	IOE_TRY(result);
	return HAS_LEDGER(node)
		       ? ioe_ledger_note_address(node->ledger, &arrival->identity, event->source)
		       : 0;
}

/* Its source is its forwarder, so there is nobody to bring up to date. */
static int take_report(struct arrival *arrival)
{
	IOE_TRY(arrival->node->keys->receiver != 0 ? 0 : IOE_ERR_UNSUPPORTED);
	expect(arrival, IOE_EVENT_REPORT, false);
	return take_once(arrival);
}

static int take_renewal_request(struct arrival *arrival)
{
	struct ioe_ledger *ledger = arrival->node->ledger;
	const struct ioe_event *event = &arrival->event;

	if (!HAS_LEDGER(arrival->node)) {
		return IOE_ERR_UNSUPPORTED;
	}

	const int result =
		ioe_ledger_take_request(ledger, &arrival->identity, event->source, event->message);

	if (result != 0) {
		bring_up_to_date(arrival, 0, result);
	}
	return result;
}

enum audience {
	FOR_ANY_NODE,
	/* Not if it was sent to all. */
	FOR_THIS_NODE,
	FOR_GATEWAY,
};

#define AT_GATEWAY(take) FOR_GATEWAY, IOE_HAS(SERVICE_GATEWAY) ? (take) : NULL

static const struct route {
	uint8_t first_type;
	uint8_t last_type;
	enum work work;
	enum audience audience;
	int (*take)(struct arrival *arrival);
} routes[] = {
	{IOE_TYPE_BULLETIN, IOE_TYPE_BULLETIN, WORK_CHECK, FOR_ANY_NODE, take_bulletin},
	{IOE_TYPE_EPOCH_ANNOUNCEMENT, IOE_TYPE_EPOCH_ANNOUNCEMENT, WORK_CHECK, FOR_ANY_NODE,
	 take_announcement},
	{IOE_TYPE_ADDRESSED_ANNOUNCEMENT, IOE_TYPE_ADDRESSED_ANNOUNCEMENT, WORK_CHECK, FOR_ANY_NODE,
	 take_announcement},
	{IOE_TYPE_PROOF, IOE_TYPE_PROOF, WORK_CHECK, FOR_ANY_NODE, take_proof},
	{IOE_TYPE_LOGIN_AUTHORITY, IOE_TYPE_LOGIN_AUTHORITY, WORK_CHECK, FOR_ANY_NODE,
	 take_login_key},
	{IOE_TYPE_LOGIN_PROVIDER, IOE_TYPE_LOGIN_PROVIDER, WORK_CHECK, FOR_ANY_NODE,
	 take_login_key},
	{IOE_TYPE_PARCEL, IOE_TYPE_PARCEL, WORK_CHECK, FOR_ANY_NODE, take_parcel},
	{IOE_TYPE_CLS_HANDSHAKE_1, IOE_TYPE_CLS_HANDSHAKE_1, WORK_GREETING, FOR_THIS_NODE,
	 take_handshake},
	{IOE_TYPE_CLS_HANDSHAKE_2, IOE_TYPE_CLS_HANDSHAKE_3, WORK_PAIRING, FOR_THIS_NODE,
	 take_handshake},
	{IOE_TYPE_IDKA_HANDSHAKE_1, IOE_TYPE_IDKA_HANDSHAKE_1, WORK_GREETING, FOR_THIS_NODE,
	 take_handshake},
	{IOE_TYPE_IDKA_HANDSHAKE_2, IOE_TYPE_IDKA_HANDSHAKE_3, WORK_PAIRING, FOR_THIS_NODE,
	 take_handshake},
	{IOE_TYPE_LOGIN_HELLO, IOE_TYPE_LOGIN_HELLO, WORK_GREETING, FOR_THIS_NODE, take_hello},
	{IOE_TYPE_LOGIN_SHORT_HELLO, IOE_TYPE_LOGIN_SHORT_HELLO, WORK_GREETING, FOR_THIS_NODE,
	 take_hello},
	{IOE_TYPE_LOGIN_ANSWER, IOE_TYPE_LOGIN_CONFIRMATION, WORK_PAIRING, FOR_THIS_NODE,
	 take_handshake},
	{IOE_TYPE_SESSION_MESSAGE, IOE_TYPE_SESSION_MESSAGE, WORK_CHECK, FOR_THIS_NODE,
	 take_from_session},
	{IOE_TYPE_SEALED_MESSAGE, IOE_TYPE_SEALED_MESSAGE, WORK_CHECK, FOR_THIS_NODE, take_sealed},
	{IOE_TYPE_NOTICE, IOE_TYPE_NOTICE, WORK_CHECK, FOR_THIS_NODE, take_notice},
	{IOE_TYPE_COMMAND, IOE_TYPE_COMMAND, WORK_CHECK, FOR_THIS_NODE, take_command},
	{IOE_TYPE_COMPACT_READING, IOE_TYPE_COMPACT_READING, WORK_CHECK, AT_GATEWAY(take_reading)},
	{IOE_TYPE_SIGNED_READING, IOE_TYPE_SIGNED_READING, WORK_CHECK, AT_GATEWAY(take_reading)},
	{IOE_TYPE_READING_WITH_NOTE, IOE_TYPE_READING_WITH_NOTE, WORK_CHECK,
	 AT_GATEWAY(take_reading)},
	{IOE_TYPE_ANONYMOUS_READING, IOE_TYPE_ANONYMOUS_READING_TO_SEVERAL, WORK_PAIRING,
	 AT_GATEWAY(take_report)},
	{IOE_TYPE_BULLETIN_QUERY, IOE_TYPE_BULLETIN_QUERY, WORK_NEWS, AT_GATEWAY(take_query)},
	{IOE_TYPE_QUERY, IOE_TYPE_QUERY, WORK_NEWS, AT_GATEWAY(take_query)},
	{IOE_TYPE_RENEWAL_REQUEST, IOE_TYPE_RENEWAL_REQUEST, WORK_CHECK,
	 AT_GATEWAY(take_renewal_request)},
	{IOE_TYPE_DATED_RENEWAL_REQUEST, IOE_TYPE_DATED_RENEWAL_REQUEST, WORK_CHECK,
	 AT_GATEWAY(take_renewal_request)},
};

/* These are found before any work is done. */
static bool is_ignored(int result)
{
	return result == IOE_ERR_LENGTH || result == IOE_ERR_UNSUPPORTED ||
	       result == IOE_ERR_NOT_FOUND;
}

static int follow(const struct route *route, struct arrival *arrival)
{
	struct node *node = arrival->node;
	const ioe_address source = arrival->event.source;

	IOE_TRY(ioe_strangers_admit(node, source, route->work));

	const int result = route->take(arrival);

	if ((result != 0 && result != IOE_ERR_BACKEND && !is_ignored(result)) ||
	    arrival->is_unproven) {
		ioe_strangers_charge(node, source, route->work);
	}
	return result;
}

static int route(struct arrival *arrival)
{
	struct ioe_bytes *message = &arrival->event.message;

	if (message->data[0] == IOE_TYPE_MESSAGE_WITH_PROOF) {
		IOE_TRY(ioe_proof_detach(&arrival->proof, message));
	}

	const uint8_t type = message->data[0];

	for (const struct route *each = routes; each < routes + IOE_COUNT(routes); each++) {
		if (type >= each->first_type && type <= each->last_type &&
		    (each->audience != FOR_THIS_NODE || !arrival->is_to_all) &&
		    (each->audience != FOR_GATEWAY || arrival->node->config->is_gateway)) {
			return follow(each, arrival);
		}
	}
	return IOE_ERR_TYPE;
}

int ioe_node_receive(struct ioe_node *node, struct ioe_origin origin, struct ioe_bytes message)
{
	struct arrival arrival = {.node = node_of(node),
				  .is_to_all = origin.is_to_all,
				  .event = {.source = origin.address, .message = message}};
	struct ioe_event *event = &arrival.event;

	if (arrival.node == NULL) {
		return IOE_ERR_STATE;
	}
	if (message.data == NULL || origin.address >= IOE_TO_GATEWAY) {
		return IOE_ERR_ARGUMENT;
	}
	if (message.len == 0 || message.len > arrival.node->message_max) {
		return IOE_ERR_LENGTH;
	}
	event->result = route(&arrival);
	if (event->result != 0) {
		event->identity = NULL;
		event->payload = IOE_NO_BYTES;
	}
	if (arrival.raises_event) {
		node_tell(arrival.node, event);
	}
	ioe_wipe(arrival.node->scratch, arrival.len);
	/* It cost no work, but the link must learn who is filling it. */
	if (!origin.is_to_all && (is_ignored(event->result) || event->result == IOE_ERR_TYPE)) {
		IOE_TRY(ioe_strangers_admit(arrival.node, origin.address, WORK_IGNORED));
		ioe_strangers_charge(arrival.node, origin.address, WORK_IGNORED);
	}
	return event->result;
}

#ifdef CONFIG_IOE_LEDGER
int ioe_node_foresee(struct ioe_node *node, struct ioe_taking *takings, const ioe_address *sources,
		     size_t count)
{
	const struct node *state = node_of(node);

	for (size_t i = 0; i < count; i++) {
		const struct ioe_bytes message = takings[i].message;
		size_t ahead = 0;

		for (size_t earlier = 0; earlier < i; earlier++) {
			ahead += sources[earlier] == sources[i];
		}
		if (message.len == 0 || message.len > state->message_max ||
		    !ioe_strangers_will_admit(state, sources[i],
					      is_report(message) ? WORK_PAIRING : WORK_CHECK,
					      ahead)) {
			takings[i].message = IOE_NO_BYTES;
		}
	}
	return ioe_ledger_foresee(state->ledger, takings, count);
}
#endif
