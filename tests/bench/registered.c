/* SPDX-License-Identifier: Apache-2.0 */

/* The rows of one file of netsim/registered, which is linked beside this one. */

#include <string.h>

#include "board.h"
#include "fixture.h"
#include "measure.h"
#include "registered.h"

static uint32_t seed = 1;
static const struct ioe_rng rng = {fixture_fill, &seed};
static uint64_t secret[IOE_REGISTERED_SIZE_MAX / sizeof(uint64_t)];
static uint64_t peer[IOE_REGISTERED_SIZE_MAX / sizeof(uint64_t)];
static uint8_t sent[IOE_REGISTERED_SIZE_MAX + FIXTURE_MESSAGE_SIZE];
static const uint8_t content[FIXTURE_MESSAGE_SIZE] = "a reading";
static uint8_t opened[FIXTURE_MESSAGE_SIZE];

static int request(void *unused)
{
	(void)unused;
	return ioe_registered.request(&rng, secret, sent);
}

static int admit(void *unused)
{
	(void)unused;
	return ioe_registered.admit(peer, sent);
}

static int protect(void *unused)
{
	(void)unused;
	return ioe_registered.protect(&rng, sent, secret, content, sizeof(content));
}

static int check(void *unused)
{
	(void)unused;
	return ioe_registered.check(opened, sizeof(opened), peer, sent);
}

int main(void)
{
	board_require(ioe_registered.secret_size <= IOE_REGISTERED_SIZE_MAX &&
			      ioe_registered.request_size <= IOE_REGISTERED_SIZE_MAX &&
			      ioe_registered.peer_size <= IOE_REGISTERED_SIZE_MAX &&
			      ioe_registered.overhead <= IOE_REGISTERED_SIZE_MAX,
		      "its sizes are within the limit");
	measure_row("request", request, NULL);
	measure_row("admit", admit, NULL);
	measure_row("protect", protect, NULL);
	measure_row("check", check, NULL);
	board_require(memcmp(opened, content, sizeof(content)) == 0, "the content comes back");

	sent[ioe_registered.overhead + sizeof(content) - 1] ^= 1;
	board_require(check(NULL) != 0, "an altered message is refused");
	return 0;
}
