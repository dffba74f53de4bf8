/* SPDX-License-Identifier: Apache-2.0 */

/* The rows of one login suite on a Cortex-M. The runner puts its number in the provisioning page.
 */

#include <string.h>

#include "board.h"
#include "fixture.h"
#include "login_steps.h"
#include "measure.h"

static void measure_step(const struct login_step *step)
{
	const struct measurement result = measure(step->name, step->run, NULL);

	measure_print_sizes(step->name, result, login_secret_size(), login_public_size());
	board_require(result.stack_bytes <= step->stack_limit, "the published stack size holds");
	if (board_provisioning_page[0] < IOE_CID_CSIDH512 && strcmp(step->name, "validate") != 0) {
		board_require(result.stack_bytes <= IOE_PQ_STACK_, "a client needs no more stack");
	}
	/* tests/support/residue.c shows more, but would double the time of the slow suites. */
	board_require(result.has_cleared, "the call clears all the stack that it used");
}

int main(void)
{
	static uint32_t seed = 1;
	static const struct ioe_rng rng = {fixture_fill, &seed};

	while (measure_next_draw()) {
		login_walk(board_provisioning_page[0], &rng, measure_step);
	}
	return 0;
}
