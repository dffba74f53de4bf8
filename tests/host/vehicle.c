/* SPDX-License-Identifier: Apache-2.0 */

#include "fixture.h"
#include "story.h"

int main(void)
{
	uint32_t seed = 1;

	tell_story(&(const struct ioe_rng){fixture_fill, &seed});
	return 0;
}
