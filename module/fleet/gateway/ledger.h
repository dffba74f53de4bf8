/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The rules of a gateway that has a database in place of replay caches, and so can serve any number
 * of sensors and pass their renewals on. One thread uses it, with its device and its node.
 * The threads that it starts only verify and decrypt, and have ended when its call returns.
 */

#ifndef IOE_FLEET_GATEWAY_LEDGER_H_
#define IOE_FLEET_GATEWAY_LEDGER_H_

#include <ioe/link.h>
#include <ioe/renewal.h>
#include <ioe/transport.h>

#include "fleet/query.h"
#include "transport/command.h"
#include "transport/lasting.h"
#include "transport/reading.h"

/* For the node's own code. */
#define HAS_LEDGER(node) (IOE_HAS(LEDGER) && (node)->ledger != NULL)

static inline struct ioe_bytes without_note(struct ioe_bytes reading)
{
	const size_t note = ioe_note_len(reading.data, reading.len);

	return IOE_BYTES(reading.data + note, reading.len - note);
}

/* An epoch lasts a day at most, and stays open for a week after it has ended. */
#define IOE_LEDGER_EPOCH_SECONDS 86400U
#define IOE_LEDGER_OPEN_SECONDS  604800U
/* But only so many are open, and one ends at so many reports, each of which takes a row. */
#define IOE_LEDGER_OPEN_EPOCHS   64U
#define IOE_LEDGER_EPOCH_REPORTS 1000000U
/* A sensor that hears no later one may go on signing in a closed epoch, until it is 800 days old.
 */
#define IOE_LEDGER_DEAF_SECONDS  69120000U
#define IOE_LEDGER_BATCH         256U

/* What a replay has in common with its original, and with no other reading. */
struct ioe_mark {
	uint64_t epoch;
	/* Stands for the sender's key, or for this one reading if it is anonymous. */
	uint8_t source[16];
	uint32_t counter;
};

/* What a compact reading leaves out. */
struct ioe_guess {
	uint64_t epoch;
	uint8_t public_key[IOE_CLS_PUBLIC_KEY_MAX_SIZE];
	/* 0 for no guess. */
	size_t public_key_len;
};

struct ioe_taking {
	struct ioe_bytes message;
	/* For a report's payload. The message's length will do. */
	uint8_t *buffer;
	size_t buffer_size;

	int result;
	/* Its name is empty for a report. */
	struct ioe_identity sender;
	struct ioe_bytes payload;
	struct ioe_mark mark;
	/* The same, unless its sender had first made it for another gateway. */
	struct ioe_mark receipt;
	/* Its sender's bulletin. Without a note, that is the one under which the epoch began. */
	bool has_note;
	uint32_t bulletin;
	/* For a compact reading, that under which it got its result. */
	struct ioe_guess guess;
};

struct ioe_open_epoch {
	uint64_t epoch;
	uint32_t reports;
	/* The number of the bulletin under which the latest epoch began. */
	uint32_t bulletin;
};

/* What is kept under a device's name. */
struct ioe_whereabouts {
	uint32_t generation;
	/* 0 if none is known. */
	ioe_address address;
	/* The date of its latest renewal request. */
	uint32_t asked;
};

/* A gsc group, with its lapses. */
struct ioe_ledger_group {
	const struct ioe_gsc_group *group;
	/* 0 for a group of lasting keys. */
	uint32_t period;
	/* The time from which a period's reports are refused. */
	uint32_t closes;
};

/* The database. Each call gives 0, IOE_ERR_NOT_FOUND for what it lacks, or another error. */
struct ioe_ledger_store {
	/* Age 0 is the latest. */
	int (*epoch_at)(uint32_t age, struct ioe_open_epoch *found);
	/*
	 * Also closes the epochs below `oldest`, of whose marks only each signer's latest stay, and
	 * forgets those that began before the time `forgotten`, or under an earlier gateway.
	 */
	int (*begin_epoch)(uint64_t epoch, uint32_t bulletin, uint64_t oldest, uint32_t forgotten);
	/* The counters kept for the mark's source and epoch. Not found if any may be missing. */
	int (*counters_of)(const struct ioe_mark *mark, bool is_signed,
			   uint32_t counters[IOE_REPLAY_WINDOW], size_t *count);
	/* In turn, from 0: each known public key and epoch that the hints fit, the latest first. */
	int (*guess_at)(const struct ioe_compact_head *head, uint32_t place, uint64_t *epoch,
			uint8_t *public_key, size_t *len);
	/* Keeps its mark and its payload together, and forgets that source's counters below
	 * `lowest`. */
	int (*keep_reading)(const struct ioe_taking *taken, uint32_t lowest);
	int (*whereabouts_of)(const struct ioe_identity *device, struct ioe_whereabouts *found);
	int (*keep_whereabouts)(const struct ioe_identity *device,
				const struct ioe_whereabouts *known);
	int (*annex_for)(const struct ioe_question *question, uint8_t *annex, size_t *len);
	/* The renewal request that waits under the device's name. */
	int (*request_of)(const struct ioe_identity *device, uint8_t *request, size_t *len);
	int (*keep_request)(const struct ioe_identity *device, const uint8_t *request, size_t len);
	/* By its id. */
	int (*session_of)(const uint8_t *id, struct ioe_lasting *found);
	/* In place of any other with that device. */
	int (*keep_session)(const struct ioe_identity *device, const struct ioe_lasting *session);
	/* The record of the credential with which that name last logged in. */
	int (*client_of)(const struct ioe_identity *device, uint8_t *record, size_t *len);
	int (*keep_client)(const struct ioe_identity *device, const uint8_t *record, size_t len);
};

struct ioe_device;
struct ioe_node;

struct ioe_ledger {
	/* With the standard handles. Other receivers and retired authorities may lie in any others.
	 */
	struct ioe_device *device;
	struct ioe_ledger_store store;
	struct ioe_bytes ad;
	/* The likeliest first. */
	const struct ioe_ledger_group *groups;
	size_t group_count;
	/* The one to announce. */
	uint64_t epoch;
	/* The most that may verify at once, with the caller's. */
	size_t threads;
	/* Runs the task once for each index below `count`, in any order, and waits for them all. */
	void (*spread)(size_t threads, void (*task)(const void *context, size_t index),
		       const void *context, size_t count);

	/* Lent to ioe_ledger_foresee(). Set the count to 0 to take them back. */
	const struct ioe_taking *foreseen;
	size_t foreseen_count;
	struct ioe_policy foreseen_under;
};

/* epochs.c. Begins one if it is due. IOE_ERR_STALE if the store is that of a later gateway. */
int ioe_ledger_keep_up(struct ioe_ledger *ledger, uint32_t now);
/* `form` is the value of an IOE_OP_ANNOUNCE_EPOCH. */
int ioe_ledger_announce(struct ioe_ledger *ledger, uint8_t *announcement, size_t *len,
			ioe_handle key, uint32_t form);

/*
 * verdicts.c. Verifies up to a batch of readings and reports together, and changes nothing in the
 * store. A compact reading is left to the next call, unless it is one of several.
 */
int ioe_ledger_judge(struct ioe_ledger *ledger, struct ioe_taking *takings, size_t count);
/* Tries the guesses that the store has now. Leaves any other kind of message as it is. */
int ioe_ledger_judge_compact(struct ioe_ledger *ledger, struct ioe_taking *taking);

/* readings.c. Judges them, and keeps each new one, in their order. */
int ioe_ledger_take(struct ioe_ledger *ledger, struct ioe_taking *takings, size_t count);
/* Judges together those that are about to be taken one by one, which changes no outcome. */
int ioe_ledger_foresee(struct ioe_ledger *ledger, struct ioe_taking *takings, size_t count);
/*
 * node/receive.c. The same, for the messages that a gateway's node is about to receive from those
 * addresses. It empties each that the node might turn away unread, which must cost nothing.
 */
int ioe_node_foresee(struct ioe_node *node, struct ioe_taking *takings, const ioe_address *sources,
		     size_t count);

/*
 * sessions.c. Opens a message of a lasting session, once. If that is not yet kept, it may be the
 * one on that key's channel, which may be 0. The channel is left as it is if it was used, or else
 * set to 0.
 */
int ioe_ledger_open(struct ioe_ledger *ledger, struct ioe_taking *taking, ioe_handle key,
		    uint32_t *channel);
/* The counter must be above every earlier one of that session. */
int ioe_ledger_seal(struct ioe_ledger *ledger, const struct ioe_lasting *session, uint8_t *message,
		    size_t *len, uint32_t counter, struct ioe_bytes plaintext);

/* clients.c. From now on its device keeps the credentials of logins, and takes short hellos. */
void ioe_ledger_lend_clients(struct ioe_ledger *ledger);
/* IOE_ERR_DENIED while the credential with which that name last logged in still holds. */
int ioe_ledger_admit_classical(const struct ioe_ledger *ledger, const struct ioe_identity *device);

/* devices.c */
/* Under any authority that the bulletin lists. */
int ioe_ledger_check_command(struct ioe_ledger *ledger, struct ioe_identity *sender,
			     struct ioe_command *command, struct ioe_bytes message);
int ioe_ledger_check(const struct ioe_ledger *ledger, const struct ioe_identity *device);
/* An earlier generation cannot move it. */
int ioe_ledger_note_address(const struct ioe_ledger *ledger, const struct ioe_identity *device,
			    ioe_address address);
/*
 * One that has expired or missed a rollover is kept too, for the authority to judge. The address
 * may be 0. IOE_ERR_REPEATED if it is no later than the last.
 */
int ioe_ledger_take_request(const struct ioe_ledger *ledger, struct ioe_identity *device,
			    ioe_address address, struct ioe_bytes request);
/* 0 if it answers the request that waits, of a device that is not revoked. */
int ioe_ledger_check_parcel(const struct ioe_ledger *ledger, struct ioe_bytes parcel);

#endif /* IOE_FLEET_GATEWAY_LEDGER_H_ */
