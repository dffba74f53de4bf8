/* SPDX-License-Identifier: Apache-2.0 */

/*
 * What a node and its gateway ask and tell each other without a signature. So only a query's sender
 * is answered, and a forged notice does no more harm than a lost message.
 */

#ifndef IOE_FLEET_QUERY_H_
#define IOE_FLEET_QUERY_H_

#include <stdint.h>

/* docs/formats.md has tables that are made from the comments of the topics and the notices. */
enum ioe_topic {
	/* The answer is the bulletin, unless it has that number, and an addressed announcement. */
	IOE_TOPIC_NEWS = 0,
	/* The subject is a name's key in the tree, and the answer is its proof. */
	IOE_TOPIC_PROOF = 1,
	/*
	 * The subject is the start of a key hash in the bulletin, or of a login authority's
	 * fingerprint. The answer is that record.
	 */
	IOE_TOPIC_KEY = 2,
	/*
	 * The subject is the start of the x coordinate of the asker's PK. A notice answers it if
	 * the gateway knows that key.
	 */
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
	/* The gateway knows the key that has this hint, so its readings may be compact. */
	IOE_NOTICE_KNOWN_KEY = 0,
	/* The gateway does not know the key that has this hint. */
	IOE_NOTICE_UNKNOWN_KEY = 1,
	/* Its sender lacks the lasting session that has this id. */
	IOE_NOTICE_UNKNOWN_SESSION = 2,
	/* The node has taken the command whose serial ends so. */
	IOE_NOTICE_COMMAND_TAKEN = 3,
	/* The node will never take the command whose serial ends so. */
	IOE_NOTICE_COMMAND_REFUSED = 4,
	/*
	 * A sealed message was far below this counter, the highest that the gateway has taken. A
	 * node whose own is not above it ends its session.
	 */
	IOE_NOTICE_STALE_COUNTER = 5,
	/* The gateway keeps the credential of the hello whose body begins so. */
	IOE_NOTICE_KNOWN_CLIENT = 6,
	/* The gateway lacks the credential of the short hello whose body begins so. */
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
