/* SPDX-License-Identifier: Apache-2.0 */

#include <ioe/service.h>

#include "story.h"

int main(void)
{
	tell_story(&ioe_system_rng);
	return 0;
}
