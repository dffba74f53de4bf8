/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Each sender has at most one slot, and a load: the time for which it has lately held slots. Those
 * with the least load get slots and are served first, so a flood delays mostly its own senders.
 */

#include <string.h>

#include "transport/fragment.h"

/* Loads halve after this many times the patience. */
#define MEMORY    8U
#define SLOWED_MS 60000U

struct source {
	struct ioe_fragment_origin origin;
	bool is_known;
	bool has_slot;
	/* So that a repeat of the last message is answered, but not delivered again. */
	bool has_taken;
	bool is_slowed;
	uint16_t taken_id;
	uint32_t load;
	uint32_t heard_at;
	uint32_t slowed_at;
};

struct slot {
	/* NULL if it is free. */
	struct source *source;
	uint16_t id;
	uint16_t len;
	uint8_t piece_size;
	uint8_t missing;
	uint8_t received[(IOE_FRAGMENTS_MAX + 7) / 8];
};

struct reassembler {
	uint32_t loaded;
	uint32_t settled_at;
	uint32_t halved_at;
	struct ioe_reassembler_config config;
};

IOE_ASSERT_FITS(struct source, struct ioe_fragment_source);
IOE_ASSERT_FITS(struct slot, struct ioe_fragment_slot);
IOE_ASSERT_FITS(struct reassembler, struct ioe_reassembler);

static struct source *source_at(const struct reassembler *r, size_t index)
{
	return (struct source *)&r->config.sources[index];
}

static struct slot *slot_at(const struct reassembler *r, size_t index)
{
	return (struct slot *)&r->config.slots[index];
}

static uint8_t *bytes_of(const struct reassembler *r, const struct slot *slot)
{
	return r->config.buffer +
	       (size_t)((const struct ioe_fragment_slot *)slot - r->config.slots) *
		       r->config.message_max;
}

int ioe_reassembler_init(struct ioe_reassembler *reassembler,
			 const struct ioe_reassembler_config *config, uint32_t now)
{
	if (reassembler == NULL || config == NULL || config->sources == NULL ||
	    config->slots == NULL || config->buffer == NULL || config->slot_count == 0 ||
	    config->source_count <= config->slot_count || config->patience_ms == 0) {
		return IOE_ERR_ARGUMENT;
	}
	memset(config->sources, 0, config->source_count * sizeof(*config->sources));
	memset(config->slots, 0, config->slot_count * sizeof(*config->slots));
	*(struct reassembler *)reassembler = (struct reassembler){IOE_LOADED, now, now, *config};
	return 0;
}

static void add_load(struct source *source, uint32_t ms)
{
	source->load = ms < UINT32_MAX - source->load ? source->load + ms : UINT32_MAX;
}

static void release(struct slot *slot)
{
	if (slot->source != NULL) {
		slot->source->has_slot = false;
	}
	*slot = (struct slot){0};
}

/* Accounts for the time since the last call. */
static void settle(struct reassembler *r, uint32_t now)
{
	const uint32_t halvings = (now - r->halved_at) / MEMORY / r->config.patience_ms;
	const uint32_t elapsed = now - r->settled_at;

	for (size_t i = 0; i < r->config.slot_count; i++) {
		struct slot *slot = slot_at(r, i);

		if (slot->source != NULL) {
			add_load(slot->source,
				 elapsed < r->config.timeout_ms ? elapsed : r->config.timeout_ms);
			if (slot->missing > 0 &&
			    now - slot->source->heard_at >= r->config.timeout_ms) {
				release(slot);
			}
		}
	}
	for (size_t i = 0; i < r->config.source_count; i++) {
		struct source *source = source_at(r, i);

		source->load = halvings < 32 ? source->load >> halvings : 0;
		/* By then its sender has given up, and may have restarted with the same id. */
		source->has_taken &= now - source->heard_at < r->config.timeout_ms;
		source->is_slowed &= now - source->slowed_at < SLOWED_MS;
	}
	r->settled_at = now;
	r->halved_at += halvings * MEMORY * r->config.patience_ms;
}

static struct source *find_source(const struct reassembler *r, struct ioe_fragment_origin origin)
{
	for (size_t i = 0; i < r->config.source_count; i++) {
		struct source *source = source_at(r, i);

		if (source->is_known && source->origin.address == origin.address &&
		    source->origin.to_group == origin.to_group) {
			return source;
		}
	}
	return NULL;
}

/* Forgets the sender with the least load. There are more of them than slots, so one has none. */
static struct source *add_source(const struct reassembler *r, struct ioe_fragment_origin origin)
{
	size_t least = r->config.source_count;

	for (size_t i = 0; i < r->config.source_count; i++) {
		const struct source *source = source_at(r, i);

		if (!source->is_known) {
			least = i;
			break;
		}
		if (!source->has_slot &&
		    (least == r->config.source_count || source->load < source_at(r, least)->load)) {
			least = i;
		}
	}
	*source_at(r, least) = (struct source){.origin = origin, .is_known = true};
	return source_at(r, least);
}

/* Its own, or else a free one, or else that of the heaviest sender if that is fair. */
static struct slot *find_slot(const struct reassembler *r, const struct source *source)
{
	struct slot *best = slot_at(r, 0);

	for (size_t i = 0; i < r->config.slot_count; i++) {
		struct slot *slot = slot_at(r, i);

		if (slot->source == source) {
			return slot;
		}
		if (best->source != NULL &&
		    (slot->source == NULL || slot->source->load > best->source->load)) {
			best = slot;
		}
	}
	if (best->source == NULL) {
		return best;
	}
	return best->source->load > source->load &&
			       best->source->load - source->load > r->config.patience_ms
		       ? best
		       : NULL;
}

static bool has_piece(const struct slot *slot, unsigned int index)
{
	return index < IOE_FRAGMENTS_MAX && (slot->received[index / 8] >> (index % 8) & 1) != 0;
}

/* With no slot, it says that the message was taken. */
static void write_status(struct ioe_fragment_status *out, uint16_t id, const struct slot *slot)
{
	struct status_frame status = {.type = IOE_TYPE_FRAGMENT_STATUS,
				      .version = IOE_FORMAT_VERSION,
				      .is_taken = slot == NULL};
	uint16_t received = 0;

	while (slot != NULL && has_piece(slot, status.first_missing)) {
		status.first_missing++;
	}
	for (unsigned int i = 0; slot != NULL && i < STATUS_PIECES; i++) {
		received |= (uint16_t)(has_piece(slot, status.first_missing + 1 + i) << i);
	}
	ioe_put_be16(status.id, id);
	ioe_put_be16(status.received, received);
	memcpy(out->bytes, &status, sizeof(status));
	out->len = sizeof(status);
}

static int check_frame(const struct reassembler *r, const uint8_t *frame, size_t frame_len)
{
	const struct fragment_header *header = (const struct fragment_header *)frame;

	if (frame_len == 0 ||
	    (header->type != IOE_TYPE_FRAGMENT && header->type != IOE_TYPE_FRAGMENT_THAT_ASKS)) {
		return IOE_ERR_TYPE;
	}
	if (frame_len <= sizeof(*header)) {
		return IOE_ERR_LENGTH;
	}
	if (header->version != IOE_FORMAT_VERSION) {
		return IOE_ERR_UNSUPPORTED;
	}

	const size_t len = ioe_get_be16(header->message_len);

	if (header->piece_size == 0 || piece_count(len, header->piece_size) > IOE_FRAGMENTS_MAX ||
	    header->index >= piece_count(len, header->piece_size)) {
		return IOE_ERR_ENCODING;
	}
	return len <= r->config.message_max &&
			       frame_len - sizeof(*header) ==
				       piece_len(len, header->piece_size, header->index)
		       ? 0
		       : IOE_ERR_LENGTH;
}

/* Makes the slot that of this frame's message. */
static int occupy(struct slot *slot, struct source *source, const struct fragment_header *header)
{
	const uint16_t id = ioe_get_be16(header->id);
	const uint16_t len = ioe_get_be16(header->message_len);

	if (slot->source == source && slot->id == id) {
		return slot->len == len && slot->piece_size == header->piece_size
			       ? 0
			       : IOE_ERR_MISMATCH;
	}
	if (slot->source == source && slot->missing == 0) {
		return IOE_ERR_FULL;
	}
	release(slot);
	*slot = (struct slot){
		source, id, len, header->piece_size, (uint8_t)piece_count(len, header->piece_size),
		{0}};
	source->has_slot = true;
	return 0;
}

int ioe_reassembler_receive(struct ioe_reassembler *reassembler, struct ioe_fragment_status *status,
			    struct ioe_fragment_origin origin, const uint8_t *frame,
			    size_t frame_len, uint32_t now)
{
	struct reassembler *r = (struct reassembler *)reassembler;
	const struct fragment_header *header = (const struct fragment_header *)frame;

	if (!ioe_is_loaded(reassembler) || status == NULL || frame == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(check_frame(r, frame, frame_len));
	settle(r, now);

	const uint16_t id = ioe_get_be16(header->id);
	struct source *source = find_source(r, origin);
	struct slot *slot = NULL;

	source = source != NULL ? source : add_source(r, origin);
	source->heard_at = now;
	if (!source->has_taken || source->taken_id != id) {
		slot = find_slot(r, source);
		IOE_TRY(slot != NULL ? occupy(slot, source, header) : IOE_ERR_FULL);
	}
	if (slot != NULL && !has_piece(slot, header->index)) {
		memcpy(bytes_of(r, slot) + (size_t)header->index * slot->piece_size,
		       frame + sizeof(*header), frame_len - sizeof(*header));
		slot->received[header->index / 8] |= (uint8_t)(1U << (header->index % 8));
		/* Its status will say that it was taken. */
		if (--slot->missing == 0) {
			status->len = 0;
			return 0;
		}
	}
	status->len = 0;
	if (header->type == IOE_TYPE_FRAGMENT_THAT_ASKS && !origin.to_group) {
		write_status(status, id, slot);
	}
	return 0;
}

int ioe_reassembler_take(struct ioe_reassembler *reassembler, struct ioe_fragment_status *status,
			 struct ioe_fragment_origin *origin, uint8_t *message, size_t *message_len,
			 uint32_t now)
{
	struct reassembler *r = (struct reassembler *)reassembler;
	struct slot *chosen = NULL;

	if (!ioe_is_loaded(reassembler) || status == NULL || origin == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	settle(r, now);
	for (size_t i = 0; i < r->config.slot_count; i++) {
		struct slot *slot = slot_at(r, i);

		if (slot->source != NULL && slot->missing == 0 &&
		    (chosen == NULL || slot->source->load < chosen->source->load)) {
			chosen = slot;
		}
	}
	if (chosen == NULL) {
		return IOE_ERR_NOT_FOUND;
	}
	IOE_TRY(ioe_output_check(message, message_len, chosen->len));

	memcpy(message, bytes_of(r, chosen), chosen->len);
	*message_len = chosen->len;
	*origin = chosen->source->origin;
	status->len = 0;
	if (!origin->to_group && !chosen->source->is_slowed) {
		write_status(status, chosen->id, NULL);
	}
	chosen->source->has_taken = true;
	chosen->source->taken_id = chosen->id;
	chosen->source->heard_at = now;
	release(chosen);
	return 0;
}

void ioe_reassembler_charge(struct ioe_reassembler *reassembler, struct ioe_fragment_origin origin,
			    uint32_t ms)
{
	struct source *source = ioe_is_loaded(reassembler)
					? find_source((struct reassembler *)reassembler, origin)
					: NULL;

	if (source != NULL) {
		add_load(source, ms);
	}
}

void ioe_reassembler_slow(struct ioe_reassembler *reassembler, uint16_t address, uint32_t now)
{
	const struct ioe_fragment_origin origin = {address, false};
	struct source *source = ioe_is_loaded(reassembler)
					? find_source((struct reassembler *)reassembler, origin)
					: NULL;

	if (source != NULL) {
		source->is_slowed = true;
		source->slowed_at = now;
	}
}

uint32_t ioe_reassembler_load(const struct ioe_reassembler *reassembler,
			      struct ioe_fragment_origin origin)
{
	const struct source *source =
		ioe_is_loaded(reassembler)
			? find_source((const struct reassembler *)reassembler, origin)
			: NULL;

	return source != NULL ? source->load : 0;
}
