/* SPDX-License-Identifier: Apache-2.0 */

/*
 * What a node and its gateway ask and tell each other without a signature. So only a query's sender
 * is answered, and a forged notice does no more harm than a lost message.
 */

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
	/* The subject is the start of the x coordinate of the asker's PK. */
	IOE_TOPIC_KNOWN_KEY = 3,
};

struct ioe_question {
	uint8_t topic;
	uint8_t subject[16];
};

/* The suite of a query says which form of the news its sender obeys. */
enum ioe_form {
	IOE_FORM_CLASSICAL = 1,
	IOE_FORM_POST_QUANTUM = 2,
};

/* After the header of an IOE_TYPE_QUERY. That for news ends after its number. */
#define IOE_NEWS_QUESTION_SIZE 5

enum ioe_notice_kind {
	/* From a gateway, with the hint of a key. */
	IOE_NOTICE_KNOWN_KEY = 0,
	IOE_NOTICE_UNKNOWN_KEY = 1,
	/* From either, with its id. */
	IOE_NOTICE_UNKNOWN_SESSION = 2,
	/* From a node, with the last bytes of a serial. */
	IOE_NOTICE_COMMAND_TAKEN = 3,
	IOE_NOTICE_COMMAND_REFUSED = 4,
	/* From a gateway, with the highest counter that it has taken in the session. */
	IOE_NOTICE_STALE_COUNTER = 5,
	/* From a gateway, with the first bytes of a hello's body: it keeps that credential, or not.
	 */
	IOE_NOTICE_KNOWN_CLIENT = 6,
	IOE_NOTICE_UNKNOWN_CLIENT = 7,
};

struct ioe_notice {
	uint8_t header[3];
	uint8_t kind;
	uint8_t subject[4];
};

/* Values that only a node gives to IOE_OP_CONNECT, and to IOE_OP_STATUS. */
#define HELLO_MAY_BE_SHORT 1
#define FIRST_GATEWAY      UINT32_MAX

#endif /* IOE_FLEET_QUERY_H_ */
