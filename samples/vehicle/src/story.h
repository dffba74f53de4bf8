/* SPDX-License-Identifier: Apache-2.0 */

#ifndef STORY_H_
#define STORY_H_

#include <ioe/keys.h>

void tell_story(const struct ioe_rng *rng);

#endif /* STORY_H_ */
