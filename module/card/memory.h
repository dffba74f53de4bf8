/* SPDX-License-Identifier: Apache-2.0 */

/*
 * What a card keeps. Each record has a block of its own, and counts once its checksum is written,
 * so a tear leaves the record before it in force. The work of finding and writing one is the same
 * whatever the card holds, and however often it has been used.
 */

#ifndef IOE_CARD_MEMORY_H_
#define IOE_CARD_MEMORY_H_

#include <ioe/card.h>

#include "schemes/gsc/member.h"

struct card_seal {
	uint32_t version;
	/* Of all that is before the seal. */
	uint32_t checksum;
};

struct card_key {
	uint8_t key[IOE_CARD_KEY_SIZE];
	struct card_seal seal;
	/* A mark: it is set if any bit is written. */
	uint64_t lock;
};

struct card_credential {
	struct ioe_g1_table table;
	uint8_t id[GSC_SCALAR_SIZE];
	uint8_t P[IOE_G2_SIZE];
	/* That of the log's entry when it came. The latest for a period counts. */
	uint32_t number;
	uint32_t period;
	struct card_seal seal;
};

/* The log gets one before each PIN is compared, and each challenge is given. */
struct card_entry {
	uint32_t number;
	uint32_t tries;
	uint8_t pin[IOE_CARD_PIN_SIZE];
	struct card_seal seal;
	/* A mark that the PIN was right, which gives all the tries back. */
	uint64_t accepted;
};

/* NULL if it has none. */
const struct card_key *ioe_card_key(const struct ioe_card_port *port);
bool ioe_card_is_locked(const struct ioe_card_port *port);
/* Forgets the credentials and the PIN first. The key is aligned to 8. */
int ioe_card_put_key(const struct ioe_card_port *port, const uint8_t key[IOE_CARD_KEY_SIZE]);
int ioe_card_set_mark(const struct ioe_card_port *port, const uint64_t *mark);

/* Copies the latest, with the tries that are left. Without a PIN there are none. */
void ioe_card_read_log(const struct ioe_card_port *port, struct card_entry *entry);
uint32_t ioe_card_log_number(const struct ioe_card_port *port);
/* Takes one from ioe_card_read_log(), and raises its number. NULL if the memory failed. */
const struct card_entry *ioe_card_extend_log(const struct ioe_card_port *port,
					     struct card_entry *entry);

/*
 * That for the period or, failing that, the lasting one, and a mask that is set in the first case.
 * NULL if there is no lasting one.
 */
const struct card_credential *ioe_card_credential(const struct ioe_card_port *port,
						  uint32_t *is_of_period, uint32_t period);
/* In the place of one that no longer counts, or of the earliest period's. It uses `sk` up. */
int ioe_card_store_credential(const struct ioe_card_port *port, struct ioe_g1 *sk,
			      const struct gsc_member_key *key, uint32_t period);

#endif /* IOE_CARD_MEMORY_H_ */
