/* SPDX-License-Identifier: Apache-2.0 */

/* What the tests use of the bare-metal board, on Linux. */

#include <stdio.h>
#include <stdlib.h>

#include "../../boards/baremetal/board.h"

void board_print(const char *text)
{
	printf("%s", text);
}

void board_print_hex(const uint8_t *bytes, size_t len)
{
	for (size_t i = 0; i < len; i++) {
		printf("%02x", bytes[i]);
	}
}

void board_require(int condition, const char *what)
{
	if (!condition) {
		printf("failed: %s\n", what);
		exit(1);
	}
}
