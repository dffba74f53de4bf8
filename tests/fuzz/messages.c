/* SPDX-License-Identifier: Apache-2.0 */

/* Signatures, readings, reports, announcements and renewals. */

#include "fleet.h"
#include "transport/command.h"
#include "transport/reading.h"
#include "transport/statement.h"

#define TEXT  (const uint8_t *)"21.5 C", 6
#define EPOCH IOE_EPOCH(1, 1)

static struct blob signature, reading, anonymous, to_two, announcement, renewal, parcel,
	bls_signature, compact, command;
static struct ioe_identity found;
static struct ioe_bls_peer bls_peer;
static size_t position;

static struct ioe_replay_cache *empty_cache(void)
{
	static struct ioe_replay_slot slots[8];
	static struct ioe_replay_cache cache;

	REQUIRE(ioe_replay_create(&cache, slots, 8, NULL, EPOCH));
	return &cache;
}

READER(read_signature,
       ioe_cls_verify(&f.verifier, &found, IN(f.public_key), data, len, NO_AD, TEXT))
READER(read_public_key, ioe_cls_verify(&f.verifier, &found, data, len, IN(signature), NO_AD, TEXT))
READER(read_reading,
       ioe_reading_verify(&f.verifier, empty_cache(), &found, OUT(scratch), NO_AD, data, len))
READER(read_anonymous, ioe_reading_unsigncrypt(&f.group, empty_cache(), OUT(scratch),
					       IN(f.receiver), NO_AD, data, len))
READER(read_report, ioe_gsc_unsigncrypt(&f.group, OUT(scratch), IN(f.receiver), NO_AD, data, len))
READER(trace, ioe_gsc_trace(&f.group, &found, &position, IN(f.roster), NO_AD, data, len))
READER(read_announcement, ioe_epoch_accept(&f.verifier, &(struct ioe_announcement){0}, device.name,
					   device.name_len, data, len))
READER(read_renewal,
       ioe_renewal_verify(&f.verifier, &found, OUT(scratch), IN(f.authority), data, len))
READER(read_parcel, ioe_parcel_open(OUT(scratch), IN(f.pending), data, len))
READER(read_bls, ioe_bls_verify(&bls_peer, data, len, TEXT))
READER(aggregate, ioe_bls_aggregate(scratch.bytes, data, len))
READER(read_compact,
       ioe_compact_reading_verify(&f.verifier, &found, &(struct ioe_reading_parts){.epoch = EPOCH},
				  (struct ioe_field){IN(f.public_key)},
				  (struct ioe_field){data, len}))
READER(read_command,
       ioe_command_verify(CLS_VERIFIER(&f.verifier), &found, &(struct ioe_command){0}, data, len))

static int audit(const void *context, const uint8_t *data, size_t len)
{
	static struct ioe_cls_batch_scratch memory;
	struct ioe_cls_batch_item items[] = {{.message = reading.bytes, .message_len = reading.len},
					     {.message = data, .message_len = len}};
	const int err = ioe_reading_audit(&f.verifier, &rng, &memory, items, 2);

	(void)context;
	/* A bad neighbour must not spoil it. */
	REQUIRE(items[0].result);
	return err;
}

static int audit_anonymous(const void *context, const uint8_t *data, size_t len)
{
	struct ioe_gsc_batch_item items[] = {
		{NO_AD, IN(anonymous), scratch.bytes, BLOB_MAX, 0},
		{NO_AD, data, len, more_scratch.bytes, BLOB_MAX, 0},
	};
	const int err = ioe_reading_audit_anonymous(&f.group, &rng, items, 2, IN(f.receiver));

	(void)context;
	REQUIRE(items[0].result);
	return err;
}

static void make_messages(void)
{
	struct ioe_gsc_destination both[2] = {f.destination};
	uint8_t secret[IOE_BLS_SECRET_KEY_SIZE];

	REQUIRE(ioe_gsc_receiver_keygen(&rng, scratch.bytes, more_scratch.bytes));
	REQUIRE(ioe_gsc_destination_load(&both[1], more_scratch.bytes,
					 IOE_GSC_DESTINATION_KEY_SIZE));
	REQUIRE(ioe_gsc_signcrypt(&f.member, &rng, OUT(to_two), both, 2, NO_AD, TEXT));
	REQUIRE(ioe_reading_signcrypt(&f.member, &rng, OUT(anonymous), EPOCH, both, 1, NO_AD,
				      TEXT));
	REQUIRE(ioe_cls_sign(&f.signer, &rng, OUT(signature), NO_AD, TEXT));
	REQUIRE(ioe_reading_sign(&f.signer, &rng, OUT(reading), EPOCH, 1, NO_AD, TEXT));
	REQUIRE(ioe_compact_reading_sign(&f.signer, &rng, OUT(compact), EPOCH, 1,
					 (struct ioe_field){TEXT}));
	REQUIRE(ioe_command_sign(&f.signer, &rng, OUT(command),
				 &(struct ioe_command){.target = {TEXT}, .payload = {TEXT}}));
	REQUIRE(ioe_epoch_announce(&f.signer, &rng, OUT(announcement),
				   &(struct ioe_announcement){EPOCH, NOW, 1, 0}));
	REQUIRE(ioe_renewal_request(&f.signer, &rng, OUT(renewal), IN(f.authority), IN(f.pending)));
	REQUIRE(ioe_parcel_seal(&rng, OUT(parcel), IN(f.master), IN(f.request), TEXT));
	REQUIRE(ioe_bls_keygen(&rng, secret));
	REQUIRE(ioe_bls_public_key(scratch.bytes, secret, sizeof(secret)));
	REQUIRE(ioe_bls_peer_load(&bls_peer, IOE_BLS_BASIC, scratch.bytes, IOE_BLS_PUBLIC_KEY_SIZE,
				  NULL, 0));
	REQUIRE(ioe_bls_sign(FIXED(bls_signature, IOE_BLS_SIGNATURE_SIZE), IOE_BLS_BASIC, secret,
			     sizeof(secret), TEXT));
}

void add_readers(void)
{
	make_fleet();
	make_messages();
	add_reader(read_signature, NULL, &signature, AUTHENTICATED);
	add_reader(read_public_key, NULL, &f.public_key, AUTHENTICATED);
	add_reader(read_reading, NULL, &reading, AUTHENTICATED);
	add_reader(read_compact, NULL, &compact, AUTHENTICATED);
	add_reader(read_command, NULL, &command, AUTHENTICATED);
	add_reader(audit, NULL, &reading, AUTHENTICATED);
	add_reader(read_anonymous, NULL, &anonymous, AUTHENTICATED);
	add_reader(audit_anonymous, NULL, &anonymous, AUTHENTICATED);
	/* These two also take the anonymous reading, which the fuzzer can copy. */
	add_reader(read_report, NULL, &to_two, ANY_MAY_PASS);
	add_reader(trace, NULL, &to_two, ANY_MAY_PASS);
	add_reader(read_announcement, NULL, &announcement, AUTHENTICATED);
	add_reader(read_renewal, NULL, &renewal, AUTHENTICATED);
	add_reader(read_parcel, NULL, &parcel, AUTHENTICATED);
	add_reader(read_bls, NULL, &bls_signature, AUTHENTICATED);
	add_reader(aggregate, NULL, &bls_signature, ANY_MAY_PASS);
}
