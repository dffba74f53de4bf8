/* SPDX-License-Identifier: Apache-2.0 */

/* What a node asks its gateway. Nobody signs a query, so only its sender is answered. */

#ifndef IOE_FLEET_QUERY_H_
#define IOE_FLEET_QUERY_H_

#include <stdint.h>

enum ioe_topic {
	/* An announcement, after the bulletin unless that has the number in the subject's start. */
	IOE_TOPIC_NEWS = 0,
	/* The subject is a name's key in the tree. */
	IOE_TOPIC_PROOF = 1,
	/* The subject is the start of a hash that the bulletin has. */
	IOE_TOPIC_KEY = 2,
};

struct ioe_question {
	uint8_t topic;
	uint8_t subject[16];
};

/* After the header of an IOE_TYPE_QUERY. That for news ends after its number. */
#define IOE_NEWS_QUESTION_SIZE 5

#endif /* IOE_FLEET_QUERY_H_ */
