/* SPDX-License-Identifier: Apache-2.0 */

/* All that a card does for one message, from SELECT to the last GET RESPONSE. */

#include <string.h>

#include "board.h"
#include "card_steps.h"
#include "measure.h"

#define WHOLE(array) (array), sizeof(array)
#define PIN          "1234"
/* That of Ricci et al. */
#define SHORT_SIZE   8

static uint32_t seed = 1;
static const struct ioe_rng rng = {fixture_fill, &seed};
static const uint8_t plaintext[MEASURE_SHORT_SIZE] = "21.5 C";
static struct card_site site;
static struct card_in_ram card;

static int signcrypt(void *order)
{
	return reader_signcrypt(&card, site.message, PIN, order) != IOE_CARD_DONE;
}

static void measure_and_open(const char *op, uint8_t receivers, uint8_t plaintext_len)
{
	uint8_t opened[sizeof(plaintext)] = {0};
	size_t len = sizeof(opened);

	measure_row(
		op, signcrypt,
		&(struct reader_order){site.keys, receivers, plaintext, plaintext_len, NULL, 0, 0});
	board_require(ioe_gsc_unsigncrypt(&site.group, opened, &len, WHOLE(site.receiver_key), NULL,
					  0, site.message,
					  IOE_GSC_MESSAGE_SIZE(plaintext_len, receivers)) == 0 &&
			      memcmp(opened, WHOLE(plaintext)) == 0,
		      op);
}

int main(void)
{
	char op[] = "card.receivers_00";

	board_require(card_site_found(&site, &rng) == 0 && card_site_issue(&site, &card, PIN) == 0,
		      "personalisation");
	measure_and_open("card.signcrypt", 1, sizeof(plaintext));
	for (uint8_t count = 1; count <= CARD_RECEIVERS; count++) {
		op[sizeof(op) - 3] = (char)('0' + count / 10);
		op[sizeof(op) - 2] = (char)('0' + count % 10);
		measure_and_open(op, count, SHORT_SIZE);
	}
	return 0;
}
