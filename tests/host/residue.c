/* SPDX-License-Identifier: Apache-2.0 */

#include <stdio.h>
#include <stdlib.h>

#include "residue.h"

static void print(const char *text)
{
	(void)fputs(text, stdout);
}

int main(int argc, char *argv[])
{
	residue_compare(argc > 1 ? (unsigned int)strtoul(argv[1], NULL, 0) : 0, print);
	return 0;
}
