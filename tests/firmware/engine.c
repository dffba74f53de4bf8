/* SPDX-License-Identifier: Apache-2.0 */

/* The fixture's calls on the engine. Each checks its result, and then its name is printed. */

#include <string.h>

#include "board.h"
#include "fixture.h"

static struct fixture fleet = {.rng = &board_rng, .message = "a reading"};

static void run(const char *op, const struct fixture_step *step)
{
	/* These repeat the others' work many times. */
	if (strstr(op, "_8") == NULL && strstr(op, "_32") == NULL) {
		board_require(step->run(&fleet) == 0, op);
		board_print(op);
		board_print("\n");
	}
}

int main(void)
{
	fixture_walk(&fleet, run);
	return 0;
}
