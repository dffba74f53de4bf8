/* SPDX-License-Identifier: Apache-2.0 */

#include "card_steps.h"

#include "steps.h"

#define KEY_SIZE IOE_GSC_DESTINATION_KEY_SIZE

int card_site_found(struct card_site *site, const struct ioe_rng *rng)
{
	site->rng = rng;
	for (size_t i = CARD_RECEIVERS; i-- > 0;) {
		TRY(ioe_gsc_receiver_keygen(rng, site->receiver_key, site->keys + i * KEY_SIZE));
	}
	TRY(ioe_gsc_setup(rng, site->manager_key, site->group_key));
	return ioe_gsc_group_load(&site->group, NULL, WHOLE(site->group_key));
}

int card_site_issue(struct card_site *site, struct card_in_ram *card, const char *pin)
{
	static uint8_t roster_entry[IOE_GSC_ROSTER_ENTRY_SIZE];
	static struct ioe_identity identity;

	TRY(ioe_identity_init(&identity, "driver"));
	TRY(ioe_gsc_join(site->rng, site->member_key, roster_entry, WHOLE(site->manager_key),
			 &identity));
	TRY(site->rng->fill(site->rng->context, WHOLE(site->card_key)));
	card_in_ram_init(card, site->rng);
	return reader_personalise(card, site->card_key, site->member_key, pin) != IOE_CARD_DONE;
}

static struct card_site own;
static struct card_in_ram card;

static int found(struct fixture *f)
{
	return card_site_found(&own, f->rng);
}

static int issue(struct fixture *f)
{
	(void)f;
	return card_site_issue(&own, &card, "1234");
}

static int signcrypt(struct fixture *f, uint8_t receivers, uint64_t epoch)
{
	const struct reader_order order = {own.keys,   receivers, f->message, 8,
					   f->message, 8,         epoch};

	return reader_signcrypt(&card, own.message, "1234", &order) != IOE_CARD_DONE;
}

static int signcrypt_to_one(struct fixture *f)
{
	return signcrypt(f, 1, 0);
}

static int signcrypt_in_a_period_it_lacks(struct fixture *f)
{
	return signcrypt(f, 2, UINT32_MAX);
}

void fixture_walk_card(void (*visit)(const char *op, const struct fixture_step *step))
{
	static const struct fixture_step steps[] = {
		{"card.group_load", found, 0},
		{"card.issue", issue, 0},
		{"card.signcrypt", signcrypt_to_one, 0},
		{"card.decoy", signcrypt_in_a_period_it_lacks, 0},
	};

	for (size_t i = 0; i < sizeof(steps) / sizeof(steps[0]); i++) {
		visit(steps[i].name, &steps[i]);
	}
}
