/* SPDX-License-Identifier: Apache-2.0 */

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "bench.h"

/* Other work on the computer only ever adds time, so the fastest round stands. */
#define ROUNDS      3
#define ROUND_TICKS (CLOCKS_PER_SEC / 100)

uint8_t messages[BATCH][FIXTURE_MESSAGE_SIZE];

void require(bool condition, const char *what)
{
	if (!condition) {
		printf("failed: %s\n", what);
		exit(1);
	}
}

void time_row(const char *op, const char *impl, bool (*operation)(void), size_t items)
{
	double fastest = 0;

	for (int round = 0; round < ROUNDS; round++) {
		const clock_t start = clock();
		clock_t ticks = 0;
		size_t done = 0;

		for (; ticks < ROUND_TICKS; done += items) {
			require(operation(), op);
			ticks = clock() - start;
		}

		const double seconds = (double)ticks / CLOCKS_PER_SEC / (double)done;

		fastest = round == 0 || seconds < fastest ? seconds : fastest;
	}
	printf("%s %s %.9f\n", op, impl, fastest);
}

void time_verification(const char *op, const char *impl, bool (*verify)(void), size_t items)
{
	messages[0][0] ^= 1;
	require(!verify(), "an altered message is refused");
	messages[0][0] ^= 1;
	time_row(op, impl, verify, items);
}

int main(void)
{
	fixture_fill(&(uint32_t){2}, (uint8_t *)messages, sizeof(messages));
	measure_ours();
	measure_blst();
	measure_openssl();
	return 0;
}
