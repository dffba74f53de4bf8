/* SPDX-License-Identifier: Apache-2.0 */

/* The numbers and the hex that are typed at a device's shell. */

#include "proof.h"

/* NOLINTNEXTLINE(bugprone-suspicious-include): its parsers are private. */
#include "fleet/shell/commands.c"

void prove_shell_words(void)
{
	const size_t len = any_up_to(BOUND);
	char *word = (char *)any_bytes(len + 1);
	struct ioe_bytes bytes;
	uint32_t number;

	word[len] = '\0';
	REACH(parse_number(&number, word, nondet_u32()) == 0 && number == UINT32_MAX);
	REACH(parse_hex(&bytes, word) == 0 && bytes.len == BOUND / 2);
	PROVE(bytes.len <= len);
}
