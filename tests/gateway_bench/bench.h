/* SPDX-License-Identifier: Apache-2.0 */

#ifndef BENCH_H_
#define BENCH_H_

#include <stdbool.h>

#include "fixture.h"

/* Each item of a batch has a sender and a message of its own. */
#define BATCH 64

extern uint8_t messages[BATCH][FIXTURE_MESSAGE_SIZE];

/* Made by measure_ours(), so that blst verifies the very same bytes. */
extern uint8_t bls_public_keys[BATCH][IOE_BLS_PUBLIC_KEY_SIZE];
extern uint8_t bls_signatures[BATCH][IOE_BLS_SIGNATURE_SIZE];
extern uint8_t bls_aggregate[IOE_BLS_SIGNATURE_SIZE];

/* Exits unless the condition holds. */
void require(bool condition, const char *what);

/* Prints "<op> <impl> <seconds an item>". The operation must succeed every time. */
void time_row(const char *op, const char *impl, bool (*operation)(void), size_t items);
/* The same, for an operation that must also fail once the first message is altered. */
void time_verification(const char *op, const char *impl, bool (*verify)(void), size_t items);

void measure_ours(void);
void measure_blst(void);
void measure_openssl(void);

#endif /* BENCH_H_ */
