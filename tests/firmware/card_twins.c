/* SPDX-License-Identifier: Apache-2.0 */

/* Two cards of a group, with other pasts. A row of each must take the same path. */

#include "board.h"
#include "card_steps.h"
#include "measure.h"
#include "schemes/gsc/periods.h"

#define PERIOD 240

static uint32_t seed = 1;
static const struct ioe_rng rng = {fixture_fill, &seed};
static const char *const pins[] = {"1234", "9876"};
static struct card_site site;
static struct card_in_ram cards[2];
static struct reader_order order = {site.keys, 1, (const uint8_t *)"unlock", 6, NULL, 0, 0};
static size_t which;

static int give_right_pin(void *unused)
{
	(void)unused;
	return reader_signcrypt(&cards[which], site.message, pins[which], &order) != IOE_CARD_DONE;
}

static int give_wrong_pin(void *unused)
{
	(void)unused;
	return reader_signcrypt(&cards[which], site.message, "1230", &order) != IOE_CARD_WRONG_PIN;
}

static int load_as_stranger(void *unused)
{
	static const uint8_t key[IOE_CARD_KEY_SIZE];

	(void)unused;
	return reader_load(&cards[which], key, site.member_key, PERIOD) != IOE_CARD_DENIED;
}

static void measure_both(const char *op, int (*operation)(void *))
{
	for (which = 0; which < 2; which++) {
		measure_row(op, operation, NULL);
	}
}

int main(void)
{
	board_require(card_site_found(&site, &rng) == 0 &&
			      card_site_issue(&site, &cards[0], pins[0]) == 0 &&
			      card_site_issue(&site, &cards[1], pins[1]) == 0,
		      "personalisation");
	/* Only the second has a period, its lasting key in a later block, a longer log and a try
	 * less. */
	which = 1;
	board_require(reader_load(&cards[1], site.card_key, site.member_key, PERIOD) ==
				      IOE_CARD_DONE &&
			      reader_load(&cards[1], site.card_key, site.member_key, 0) ==
				      IOE_CARD_DONE &&
			      give_wrong_pin(NULL) == 0,
		      "a past");

	measure_both("wrong_pin", give_wrong_pin);
	measure_both("stranger", load_as_stranger);
	measure_both("lasting", give_right_pin);
	order.epoch = (uint64_t)PERIOD * IOE_GSC_PERIOD_SECONDS;
	measure_both("period", give_right_pin);
	return 0;
}
