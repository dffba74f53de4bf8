/* SPDX-License-Identifier: Apache-2.0 */

#include "card/memory.h"

#include <string.h>

/* The key's block comes first. One more than the lasting key and the periods is there to write in.
 */
#define FIRST_CREDENTIAL 1U
#define CREDENTIALS      (IOE_GSC_PERIODS_MAX + 2U)
#define FIRST_ENTRY      (FIRST_CREDENTIAL + CREDENTIALS)
#define ENTRIES          (IOE_CARD_MEMORY_SIZE / IOE_CARD_BLOCK_SIZE - FIRST_ENTRY)
#define VERSION          1
#define ERASED           UINT32_MAX

_Static_assert(sizeof(struct card_credential) <= IOE_CARD_BLOCK_SIZE, "a block");

static const void *block(const struct ioe_card_port *port, uint32_t index)
{
	return port->memory + (size_t)index * IOE_CARD_BLOCK_SIZE;
}

static size_t offset_of(const struct ioe_card_port *port, const void *place)
{
	return (size_t)((const uint8_t *)place - port->memory);
}

static uint32_t mask_if_less(uint32_t a, uint32_t b)
{
	return ioe_mask32((uint32_t)(((uint64_t)a - b) >> 63));
}

static uint32_t mask_if_equal(uint32_t a, uint32_t b)
{
	return mask_if_less(a ^ b, 1);
}

static uint32_t chosen(uint32_t mask, uint32_t if_set, uint32_t otherwise)
{
	return otherwise ^ (mask & (if_set ^ otherwise));
}

static uint32_t mask_if_erased(const uint64_t *mark)
{
	return mask_if_equal((uint32_t)(*mark & *mark >> 32), ERASED);
}

static uint32_t checksum_before(const struct card_seal *seal, const void *record)
{
	return ioe_checksum(record, (size_t)((const uint8_t *)seal - (const uint8_t *)record));
}

static uint32_t mask_if_sealed(const struct card_seal *seal, const void *record)
{
	uint32_t mask = mask_if_equal(seal->version, VERSION) &
			mask_if_equal(seal->checksum, checksum_before(seal, record));

	ioe_declassify(&mask, sizeof(mask));
	return mask;
}

static int erase(const struct ioe_card_port *port, const void *start)
{
	uint32_t all = ERASED;

	port->erase(port->context, offset_of(port, start));
	for (size_t i = 0; i < IOE_CARD_BLOCK_SIZE / sizeof(all); i++) {
		all &= ((const uint32_t *)start)[i];
	}
	return all == ERASED ? 0 : IOE_ERR_STORAGE;
}

static int store(const struct ioe_card_port *port, const void *place, const void *data, size_t len)
{
	port->write(port->context, offset_of(port, place), data, len);
	return ioe_reveal(ioe_bytes_equal(place, data, len)) ? 0 : IOE_ERR_STORAGE;
}

static int store_seal(const struct ioe_card_port *port, const struct card_seal *place,
		      const void *record)
{
	const _Alignas(8) struct card_seal seal = {VERSION, checksum_before(place, record)};

	return store(port, place, &seal, sizeof(seal));
}

int ioe_card_set_mark(const struct ioe_card_port *port, const uint64_t *mark)
{
	const uint64_t zero = 0;

	return store(port, mark, &zero, sizeof(zero));
}

const struct card_key *ioe_card_key(const struct ioe_card_port *port)
{
	const struct card_key *own = block(port, 0);

	return mask_if_sealed(&own->seal, own) != 0 ? own : NULL;
}

bool ioe_card_is_locked(const struct ioe_card_port *port)
{
	const struct card_key *own = ioe_card_key(port);

	return own != NULL && mask_if_erased(&own->lock) == 0;
}

int ioe_card_put_key(const struct ioe_card_port *port, const uint8_t key[IOE_CARD_KEY_SIZE])
{
	const struct card_key *own = block(port, 0);
	struct card_entry entry;

	for (uint32_t i = 0; i < FIRST_ENTRY; i++) {
		IOE_TRY(erase(port, block(port, i)));
	}
	/* The numbers go on, since the key may be the same again. */
	ioe_card_read_log(port, &entry);
	entry = (struct card_entry){.number = entry.number};
	if (ioe_card_extend_log(port, &entry) == NULL) {
		return IOE_ERR_STORAGE;
	}
	IOE_TRY(store(port, own, key, IOE_CARD_KEY_SIZE));
	return store_seal(port, &own->seal, own);
}

void ioe_card_read_log(const struct ioe_card_port *port, struct card_entry *entry)
{
	*entry = (struct card_entry){0};
	for (uint32_t i = 0; i < ENTRIES; i++) {
		const struct card_entry *each = block(port, FIRST_ENTRY + i);
		const uint32_t is_later = mask_if_sealed(&each->seal, each) &
					  mask_if_less(entry->number, each->number);
		const uint32_t tries =
			chosen(mask_if_erased(&each->accepted), each->tries, IOE_CARD_PIN_TRIES);

		entry->number = chosen(is_later, each->number, entry->number);
		entry->tries = chosen(is_later, tries, entry->tries);
		for (size_t at = 0; at < sizeof(entry->pin); at++) {
			entry->pin[at] = (uint8_t)chosen(is_later, each->pin[at], entry->pin[at]);
		}
	}
}

IOE_OWN_FRAME uint32_t ioe_card_log_number(const struct ioe_card_port *port)
{
	struct card_entry entry;

	ioe_card_read_log(port, &entry);
	return entry.number;
}

/* Each entry erases a block, though it fills little of it: an erase now and then would show. */
/* A division's time would depend on the number, on a Cortex-M0 or M3. */
static uint32_t place_in_log(uint32_t number)
{
	uint32_t rest = 0;

	for (uint32_t bit = 32; bit-- > 0;) {
		rest = 2 * rest + (number >> bit & 1);
		rest -= ENTRIES & ~mask_if_less(rest, ENTRIES);
	}
	return rest;
}

const struct card_entry *ioe_card_extend_log(const struct ioe_card_port *port,
					     struct card_entry *entry)
{
	const struct card_entry *place = block(port, FIRST_ENTRY + place_in_log(++entry->number));

	if (entry->number == 0 || erase(port, place) != 0 ||
	    store(port, place, entry, offsetof(struct card_entry, seal)) != 0 ||
	    store_seal(port, &place->seal, place) != 0) {
		return NULL;
	}
	return place;
}

static const struct card_credential *credential(const struct ioe_card_port *port, uint32_t index)
{
	return block(port, FIRST_CREDENTIAL + index);
}

/* A bit for each. */
static uint32_t whole_credentials(const struct ioe_card_port *port)
{
	uint32_t whole = 0;

	for (uint32_t i = 0; i < CREDENTIALS; i++) {
		whole |= mask_if_sealed(&credential(port, i)->seal, credential(port, i)) & 1U << i;
	}
	return whole;
}

/* CREDENTIALS if it has none. */
static uint32_t index_of(const struct ioe_card_port *port, uint32_t whole, uint32_t period)
{
	uint32_t index = CREDENTIALS;
	uint32_t number = 0;

	for (uint32_t i = 0; i < CREDENTIALS; i++) {
		const struct card_credential *each = credential(port, i);
		const uint32_t counts = ioe_mask32(whole >> i & 1) &
					mask_if_equal(each->period, period) &
					mask_if_less(number, each->number);

		index = chosen(counts, i, index);
		number = chosen(counts, each->number, number);
	}
	return index;
}

const struct card_credential *ioe_card_credential(const struct ioe_card_port *port,
						  uint32_t *is_of_period, uint32_t period)
{
	const uint32_t whole = whole_credentials(port);
	const uint32_t lasting = index_of(port, whole, 0);
	const uint32_t own = index_of(port, whole, period);

	*is_of_period = mask_if_less(own, CREDENTIALS);
	return lasting < CREDENTIALS ? credential(port, chosen(*is_of_period, own, lasting)) : NULL;
}

/* Only the issuer gets here, so it may branch. */
static const struct card_credential *spare_credential(const struct ioe_card_port *port)
{
	const uint32_t whole = whole_credentials(port);
	const struct card_credential *earliest = credential(port, 0);

	for (uint32_t i = 0; i < CREDENTIALS; i++) {
		const struct card_credential *each = credential(port, i);

		if (index_of(port, whole, each->period) != i) {
			return each;
		}
		/* The lasting one wraps round to be the last. */
		if (each->period - 1 < earliest->period - 1) {
			earliest = each;
		}
	}
	return earliest;
}

int ioe_card_store_credential(const struct ioe_card_port *port, struct ioe_g1 *sk,
			      const struct gsc_member_key *key, uint32_t period)
{
	const uint32_t number = ioe_card_log_number(port);
	const struct card_credential *place = spare_credential(port);
	const size_t entry_size = sizeof(place->table.entries[0]);
	_Alignas(8) union {
		struct ioe_g1 entry;
		uint8_t bytes[offsetof(struct card_credential, seal) - sizeof(place->table)];
	} s;

	IOE_TRY(erase(port, place));
	for (size_t i = 0; i < sizeof(place->table) / entry_size; i++) {
		ioe_g1_table_entry(&s.entry, sk, i);
		IOE_TRY(store(port, place->table.entries[i], &s.entry, entry_size));
	}
	ioe_scalar_encode(&ioe_pairing_order, s.bytes, &key->id);
	memcpy(s.bytes + sizeof(place->id), key->P, sizeof(place->P));
	memcpy(s.bytes + sizeof(place->id) + sizeof(place->P), (const uint32_t[]){number, period},
	       8);
	IOE_TRY(store(port, place->id, s.bytes, sizeof(s.bytes)));
	return store_seal(port, &place->seal, place);
}
