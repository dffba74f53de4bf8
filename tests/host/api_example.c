/* SPDX-License-Identifier: Apache-2.0 */

/* Runs the example of docs/api.md, on a generator that repeats itself at each start. */

#include <string.h>

#include <ioe/hedge.h>

#include "fixture.h"

static int start(uint32_t boots, uint8_t out[16])
{
	static uint32_t seed;
	static const struct ioe_rng ioe_system_rng = {fixture_fill, &seed};
	const uint8_t key[] = "a stored key";
	const size_t key_len = sizeof(key);
	int err;

	seed = 1;

#include "api_example.inc"

	return err != 0 ? err : rng.fill(rng.context, out, 16);
}

int main(void)
{
	uint8_t first[16], second[16];

	return start(1, first) != 0 || start(2, second) != 0 ||
	       memcmp(first, second, sizeof(first)) == 0;
}
