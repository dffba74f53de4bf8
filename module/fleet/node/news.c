/* SPDX-License-Identifier: Apache-2.0 */

#include "fleet/gateway/ledger.h"
#include "fleet/node/parts.h"

#define RETRY_MS         10000
#define BROADCAST_GAP_MS 60000
/* A node that can verify no announcement, and knows no gateway, waits for the bulletin. */
#define BULLETIN_ROUNDS  36

/* Over a link that cannot broadcast, no node of format version 1 has ever come. */
static uint8_t announcements(const struct node *node)
{
	return WANT_ANNOUNCEMENT | (node->config->link->can_broadcast ? WANT_UNADDRESSED : 0);
}

/* Those wants in that form, or none if the gateway has no key for it. */
static uint8_t in_form(const struct node *node, uint8_t wants, enum ioe_form form)
{
	const struct ioe_status status = IOE_HAS(PQID) ? node_status(node) : (struct ioe_status){0};

	if (form == IOE_FORM_CLASSICAL) {
		return status.signs_post_quantum ? wants & WANT_ANNEX : wants;
	}
	if (!status.is_post_quantum && !status.signs_post_quantum) {
		return 0;
	}
	return ((wants & WANT_BULLETIN) != 0 ? WANT_POST_QUANTUM_BULLETIN : 0) |
	       ((wants & WANT_ANNOUNCEMENT) != 0 ? WANT_POST_QUANTUM_ANNOUNCEMENT : 0);
}

static void tell_everyone(struct node *node, uint8_t wants, bool in_both_forms)
{
	const uint8_t classical = in_form(node, wants, IOE_FORM_CLASSICAL);

	node->news.everyone.wants |= classical;
	if (in_both_forms && (classical == 0 || node->news.has_post_quantum_nodes)) {
		node->news.everyone.wants |= in_form(node, wants, IOE_FORM_POST_QUANTUM);
	}
}

static bool has_room_for(struct news *news, struct asker asker)
{
	if (asker.wants == 0) {
		return true;
	}
	for (struct asker *each = news->askers; each < news->askers + news->asker_count; each++) {
		if (each->address == asker.address) {
			each->question =
				(asker.wants & WANT_ANNEX) != 0 ? asker.question : each->question;
			each->wants |= asker.wants;
			return true;
		}
	}
	if (news->asker_count == ASKERS_MAX) {
		return false;
	}
	news->askers[news->asker_count++] = asker;
	return true;
}

/* One that finds no room asks again. */
void ioe_news_offer(struct node *node, struct asker asker, enum ioe_form form)
{
	asker.wants = in_form(node, asker.wants, form);
	(void)has_room_for(&node->news, asker);
}

void ioe_news_offer_since(struct node *node, ioe_address address, enum ioe_form form,
			  uint64_t epoch, int result)
{
	struct news *news = &node->news;
	const bool with_bulletin = epoch < news->first_epoch;
	const uint8_t wants = announcements(node) | (with_bulletin ? WANT_BULLETIN : 0);

	if (!has_room_for(news, (struct asker){.address = address,
					       .wants = in_form(node, wants, form)}) &&
	    result == 0 && node->config->link->can_broadcast &&
	    node_now(node) >= news->may_broadcast_at[with_bulletin]) {
		news->may_broadcast_at[with_bulletin] = node_now(node) + BROADCAST_GAP_MS;
		tell_everyone(node, wants, true);
	}
}

/* These make a letter in the scratch buffer, or leave its length 0. */

static int make_bulletin(struct node *node, size_t *len, enum want want)
{
	const struct ioe_request request = {
		.op = IOE_OP_GET_BULLETIN, .key = node->keys->key, .value = want == WANT_BULLETIN};
	struct ioe_reply reply = {.data = node->scratch, .len = *len};
	const int err = node->service->call(node->service->context, &request, &reply);

	*len = err == 0 ? reply.len : 0;
	if (err == IOE_ERR_NOT_FOUND || err == IOE_ERR_UNSUPPORTED) {
		return 0;
	}
	return err == IOE_ERR_BUFFER ? IOE_ERR_LENGTH : err;
}

static int make_annex(struct node *node, size_t *len, const struct ioe_question *question)
{
	if (!HAS_LEDGER(node) || node->ledger->store.annex_for(question, node->scratch, len) != 0) {
		*len = 0;
	}
	return 0;
}

/* It begins an epoch, if one is due. */
static int make_announcement(struct node *node, size_t *len, enum want want)
{
	const struct ioe_link *link = node->config->link;
	const ioe_address own = link->can_broadcast ? link->address : 0;
	const bool needs_login_key =
		want == WANT_POST_QUANTUM_ANNOUNCEMENT && !node_status(node).signs_post_quantum;
	const struct ioe_request request = {
		.op = IOE_OP_ANNOUNCE_EPOCH,
		.key = needs_login_key ? IOE_HANDLE_LOGIN_KEY : node->keys->key,
		.value = want != WANT_UNADDRESSED ? IOE_ADDRESSED + own : 0};
	struct ioe_reply reply = {.data = node->scratch, .len = *len};

	IOE_TRY(HAS_LEDGER(node) ? ioe_ledger_announce(node->ledger, reply.data, &reply.len,
						       request.key, request.value)
				 : node->service->call(node->service->context, &request, &reply));
	*len = reply.len;
	node->news.epoch = ioe_get_be64(node->scratch + IOE_HEADER_SIZE);
	return link->can_broadcast && own == 0 ? IOE_ERR_STATE : 0;
}

/* The next thing that it wants. Each is made as it leaves, so it has the latest time. */
static int serve(struct node *node, uint32_t lane, struct asker *asker)
{
	const uint8_t want = asker->wants & (uint8_t)-asker->wants;
	size_t len = node->message_max;
	int result = want < WANT_ANNEX    ? make_bulletin(node, &len, want)
		     : want == WANT_ANNEX ? make_annex(node, &len, &asker->question)
					  : make_announcement(node, &len, want);

	asker->wants &= (uint8_t)~want;
	if (result == 0 && len > 0 &&
	    (asker->address != IOE_TO_ALL || node->config->link->can_broadcast)) {
		result = node_send(node, lane, asker->address, IOE_BYTES(node->scratch, len));
	}
	if (want < WANT_ANNEX) {
		node_warn(node, result, IOE_TEXT("No bulletin sent"));
		return 0;
	}
	/* The link can carry it. Others must be waiting too, and need not each ask. */
	if (want == WANT_POST_QUANTUM_ANNOUNCEMENT && result >= 0 && asker->address != IOE_TO_ALL &&
	    !node->news.has_post_quantum_nodes && node->config->link->can_broadcast &&
	    !node_status(node).signs_post_quantum) {
		node->news.has_post_quantum_nodes = true;
		node->news.everyone.wants |= want;
	}
	asker->wants = result < 0 ? 0 : asker->wants;
	return result;
}

static void begin_round(struct node *node)
{
	struct news *news = &node->news;
	const uint32_t bulletin = node_status(node).bulletin;
	const bool is_new = bulletin != news->bulletin;
	const bool can_broadcast = node->config->link->can_broadcast;

	news->rounds = is_new ? 0 : (news->rounds + 1) % BULLETIN_ROUNDS;
	news->everyone.address = IOE_TO_ALL;
	tell_everyone(node,
		      announcements(node) |
			      (news->rounds == 0 && can_broadcast ? WANT_BULLETIN : 0),
		      !can_broadcast || news->due == 0 || news->rounds % POST_QUANTUM_ROUNDS == 0);
	news->bulletin = bulletin;
	news->due = node_now(node) + node_announce_ms(node);
	/* Readings wait for the epoch, so it must not wait for the link. */
	if (is_new || node->is_sending[IOE_LANE_SPREAD]) {
		(void)make_announcement(node, &(size_t){node->message_max}, WANT_UNADDRESSED);
		news->first_epoch = is_new ? news->epoch : news->first_epoch;
	}
}

int64_t ioe_news_run(struct node *node)
{
	struct news *news = &node->news;

	if (!IOE_HAS(SERVICE_GATEWAY) || !node->config->is_gateway) {
		return NEVER;
	}
	if (node_now(node) >= news->due) {
		begin_round(node);
	}
	while (news->everyone.wants != 0 && !node->is_sending[IOE_LANE_SPREAD]) {
		const int result = serve(node, IOE_LANE_SPREAD, &news->everyone);

		if (result < 0) {
			news->due = node_now(node) + RETRY_MS;
			/* The bulletin may not have left either. */
			news->rounds = BULLETIN_ROUNDS - 1;
			news->bulletin = 0;
			node_warn(node, result, IOE_TEXT("No epoch announced yet"));
		}
	}
	while (news->asker_count > 0 && !node->is_sending[IOE_LANE_UPKEEP]) {
		(void)serve(node, IOE_LANE_UPKEEP, &news->askers[0]);
		if (news->askers[0].wants == 0) {
			memmove(news->askers, news->askers + 1,
				--news->asker_count * sizeof(news->askers[0]));
		}
	}
	return news->due;
}
