/* SPDX-License-Identifier: Apache-2.0 */

/* Only its own timers and authentic messages make a node ask. Random waits spread a fleet's
 * requests. */

#include "fleet/node/parts.h"

/* From docs/formats.md. */
#define ANNOUNCED_BULLETIN_OFFSET 15

/* A node that must ask for news waits this long for an answer, and then twice as long each time. */
#define FIRST_WAIT_MS 10000U

/* Without random bytes, the longest. */
static int64_t some_time_within(const struct node *node, uint32_t ms)
{
	uint32_t number;

	return node_now(node) + (node_random(node, &number) == 0
					 ? (uint32_t)(number * (ms + UINT64_C(1)) >> 32)
					 : ms);
}

static uint32_t doubled(const struct node *node, uint32_t wait_ms)
{
	return (uint32_t)IOE_MIN(wait_ms == 0 ? FIRST_WAIT_MS : UINT64_C(2) * wait_ms,
				 node_announce_ms(node));
}

static bool hears_unasked(const struct node *node)
{
	return node->config->link->can_broadcast && node->config->link->is_listening;
}

/* One that listens lets two announcements go missing. */
static int64_t end_of_patience(const struct node *node)
{
	const int64_t period = node_announce_ms(node);
	const int rounds =
		IOE_HAS(PQID) && node_status(node).is_post_quantum ? POST_QUANTUM_ROUNDS : 1;

	return hears_unasked(node) ? some_time_within(node, node_announce_ms(node) / 2) +
					     period * rounds * 9 / 4
				   : node_now(node) + period;
}

void ioe_catch_up_hear(struct node *node, struct ioe_bytes announcement)
{
	const uint32_t generation = ioe_get_be32(announcement.data + IOE_HEADER_SIZE);
	const uint32_t bulletin = ioe_get_be32(announcement.data + ANNOUNCED_BULLETIN_OFFSET);
	const struct ioe_status status = node_status(node);
	struct catch_up *own = &node->catch_up;

	if (status.epoch >> 32 == generation) {
		own->asking_due = end_of_patience(node);
		own->wait_ms = 0;
	}
	/* Its clock stood still, so only now can it tell whether its keys are running out. */
	if (node->config->has_woken && !own->has_heard) {
		own->renewal_due = 0;
	}
	own->has_heard = true;
	own->sequel_due = NEVER;
	if (IOE_HAS(BULLETIN) && node->keys->issuer != 0 && bulletin > status.bulletin &&
	    own->query_due == NEVER) {
		own->address = node->config->link->can_broadcast
				       ? node_status_at(node, generation).gateway_address
				       : IOE_TO_GATEWAY;
		/* Each answer ends in an announcement, even if its bulletin was lost or refused. */
		own->retry_ms = bulletin == own->bulletin ? doubled(node, own->retry_ms) : 0;
		own->bulletin = bulletin;
		/* One that has woken would be asleep again before a random wait was over. */
		own->query_due =
			some_time_within(node, node->config->has_woken ? 0 : node->pace->catch_up) +
			own->retry_ms;
	}
}

void ioe_catch_up_on_annexes(struct node *node)
{
	node->catch_up.annex_due = some_time_within(node, node->pace->catch_up);
}

/*
 * One lost fragment spoils the long announcement that follows a bulletin, and the next is an hour
 * away. It is the sender that is asked, since the bulletin may have replaced the node's gateway.
 */
void ioe_catch_up_on_bulletin(struct node *node, ioe_address source)
{
	ioe_catch_up_on_annexes(node);
	if (IOE_HAS(PQID) && hears_unasked(node) && node_status(node).is_post_quantum) {
		node->catch_up.bulletin_source = source;
		node->catch_up.sequel_due =
			some_time_within(node, node->pace->catch_up) + node_announce_ms(node);
	}
}

static int plan_query(struct node *node, ioe_address gateway)
{
	IOE_TRY(node->config->gateway_name.len > 0 ? node_resolve(node, &gateway) : IOE_ERR_STATE);
	node->catch_up.address = gateway;
	node->catch_up.bulletin = 0;
	node->catch_up.query_due = 0;
	return 0;
}

int ioe_catch_up_ask(struct node *node, ioe_address gateway)
{
	IOE_TRY(plan_query(node, gateway));
	node->catch_up.renewal_due = 0;
	return 0;
}

/* Its gateway cannot tell from a classical reading which form a node obeys. */
void ioe_catch_up_overhear(struct node *node, ioe_address source, bool is_to_all,
			   struct ioe_bytes announcement)
{
	const struct ioe_status status = node_status(node);
	const bool knows_none = node->config->link->can_broadcast && status.gateway_address == 0;
	/* A gateway that has restarted broadcasts no long form until it is asked again. */
	const bool is_behind =
		announcement.len >= ANNOUNCED_BULLETIN_OFFSET + 4 &&
		ioe_get_be32(announcement.data + ANNOUNCED_BULLETIN_OFFSET) > status.bulletin;
	ioe_address gateway = IOE_TO_GATEWAY;

	if (!status.is_post_quantum || node->catch_up.query_due != NEVER ||
	    !(knows_none || ((!is_to_all || is_behind) && node_resolve(node, &gateway) == 0 &&
			     gateway == source)) ||
	    ioe_strangers_admit(node, source, WORK_NEWS) != 0 || plan_query(node, source) != 0) {
		return;
	}
	ioe_strangers_charge(node, source, WORK_NEWS);
	node->catch_up.query_due = some_time_within(node, is_to_all ? node->pace->catch_up : 0);
}

static void ask_for_news(struct node *node)
{
	uint8_t query[IOE_HEADER_SIZE + IOE_NEWS_QUESTION_SIZE];
	const struct ioe_status status = node_status(node);
	uint8_t *question = ioe_record_start(query, IOE_TYPE_QUERY,
					     status.is_post_quantum ? IOE_FORM_POST_QUANTUM
								    : IOE_FORM_CLASSICAL);
	const uint32_t held = status.bulletin;

	node->catch_up.query_due = NEVER;
	if (node->catch_up.bulletin == 0 || held < node->catch_up.bulletin) {
		question[0] = IOE_TOPIC_NEWS;
		ioe_put_be32(question + 1, held);
		(void)node_send(node, IOE_LANE_UPKEEP, node->catch_up.address,
				IOE_BYTES(query, sizeof(query)));
	}
}

static int send_unless_empty(struct node *node, size_t len)
{
	return len > 0 ? node_send(node, IOE_LANE_UPKEEP, IOE_TO_GATEWAY,
				   IOE_BYTES(node->scratch, len))
		       : 0;
}

static int ask_for_keys_if_due(struct node *node)
{
	size_t len = node_message_max(node);

	IOE_TRY(ioe_service_request_renewal(node->service, node->scratch, &len, false));
	return send_unless_empty(node, len);
}

static int ask_for_annex_if_lacking(struct node *node)
{
	size_t len = node->message_max;

	node->catch_up.annex_due = NEVER;
	IOE_TRY(ioe_service_request_annex(node->service, 0, node->scratch, &len));
	node->catch_up.annex_due = len > 0 ? node_now(node) + node_announce_ms(node) : NEVER;
	return send_unless_empty(node, len);
}

static void ask_the_silent(struct node *node)
{
	struct catch_up *own = &node->catch_up;

	/* The last query had no answer. */
	if (own->wait_ms != 0 && node->config->link->can_broadcast) {
		__attribute__((unused)) const int err =
			ioe_service_choose_gateway(node->service, 0);
	}
	own->wait_ms = doubled(node, own->wait_ms);
	own->asking_due = node_now(node) + own->wait_ms;
	(void)plan_query(node, IOE_TO_GATEWAY);
}

int64_t ioe_catch_up_run(struct node *node)
{
	const uint32_t renewal_ms = node->pace->renewal;
	struct catch_up *own = &node->catch_up;

	if (node->config->gateway_name.len == 0 || node->is_sending[IOE_LANE_UPKEEP]) {
		return NEVER;
	}
	if (!IOE_HAS(RENEWAL) ||
	    (node->keys->key != IOE_HANDLE_KEY && node->keys->key != IOE_HANDLE_LOGIN_KEY)) {
		own->renewal_due = NEVER;
	} else if (own->renewal_due < 0) {
		own->renewal_due = some_time_within(node, renewal_ms);
	}
#if !defined(CONFIG_IOE_LOGIN) || !defined(CONFIG_IOE_BULLETIN)
	own->annex_due = NEVER;
#endif
	if (own->asking_due < 0 && (hears_unasked(node) || node->config->has_woken)) {
		own->asking_due = end_of_patience(node);
	}

	const int64_t now = node_now(node);

	if (now >= own->asking_due) {
		ask_the_silent(node);
	}
	if (IOE_HAS(PQID) && now >= own->sequel_due) {
		own->sequel_due = NEVER;
		(void)plan_query(node, own->bulletin_source);
	}
	if (now >= own->query_due) {
		ask_for_news(node);
	} else if (now >= own->annex_due) {
		node_warn(node, ask_for_annex_if_lacking(node), IOE_TEXT("No login key asked for"));
	} else if (now >= own->renewal_due) {
		own->renewal_due = some_time_within(node, renewal_ms / 2) + renewal_ms / 2;
		node_warn(node, ask_for_keys_if_due(node), IOE_TEXT("No renewal asked for"));
	}

	const int64_t news_due = IOE_MIN(IOE_MIN(own->query_due, own->asking_due), own->sequel_due);

	return IOE_MIN(news_due, IOE_MIN(own->renewal_due, own->annex_due));
}
