/* SPDX-License-Identifier: Apache-2.0 */

/* The runner puts the number of a login suite, or 0, in the provisioning page. */

#include "residue.h"

#include "board.h"
#include "heap.h"

int main(void)
{
	heap_init();
	residue_compare(board_provisioning_page[0], board_print);
	return 0;
}
