/* SPDX-License-Identifier: Apache-2.0 */

/* The functions in the table of operations. One that has output sets the length of its reply. */

#ifndef IOE_FLEET_OPERATIONS_HANDLERS_H_
#define IOE_FLEET_OPERATIONS_HANDLERS_H_

#include "fleet/keys/bulletin.h"
#include "fleet/keys/clock.h"
#include "fleet/keys/statements.h"

int ioe_op_import(struct job *job);
int ioe_op_import_bls_peer(struct job *job);
int ioe_op_generate_bls(struct job *job);
int ioe_op_generate_receiver(struct job *job);
int ioe_op_enrol_begin(struct job *job);
int ioe_op_enrol_finish(struct job *job);
int ioe_op_destroy(struct job *job);
int ioe_op_lock(struct job *job);
int ioe_op_erase(struct job *job);
int ioe_op_describe(struct job *job);
int ioe_op_public_key(struct job *job);
int ioe_op_export(struct job *job);
int ioe_op_sign(struct job *job);
int ioe_op_verify(struct job *job);
int ioe_op_signcrypt(struct job *job);
int ioe_op_unsigncrypt(struct job *job);
int ioe_op_connect(struct job *job);
int ioe_op_listen(struct job *job);
int ioe_op_handshake(struct job *job);
int ioe_op_seal(struct job *job);
int ioe_op_open(struct job *job);
int ioe_op_close(struct job *job);
int ioe_op_apply_bulletin(struct job *job);
int ioe_op_get_bulletin(struct job *job);
int ioe_op_status(struct job *job);
int ioe_op_set_time(struct job *job);
int ioe_op_request_renewal(struct job *job);
int ioe_op_accept_renewal(struct job *job);
int ioe_op_accept_epoch(struct job *job);
int ioe_op_sign_reading(struct job *job);
int ioe_op_signcrypt_reading(struct job *job);
int ioe_op_announce_epoch(struct job *job);
int ioe_op_verify_reading(struct job *job);
int ioe_op_unsigncrypt_reading(struct job *job);
int ioe_op_random(struct job *job);
int ioe_op_choose_gateway(struct job *job);
int ioe_op_request_annex(struct job *job);
int ioe_op_apply_annex(struct job *job);
int ioe_op_sign_compact(struct job *job);
int ioe_op_keep_session(struct job *job);
int ioe_op_seal_lasting(struct job *job);
int ioe_op_open_lasting(struct job *job);
int ioe_op_apply_notice(struct job *job);
int ioe_op_accept_command(struct job *job);

/* enrolment.c */
int ioe_enrolment_check_open(struct ioe_device *device);
/* Stores whichever record of a lock is missing. With `must_lock`, it locks an open device too. */
void ioe_enrolment_restore(struct ioe_device *device, bool must_lock);

/* logins.c: what connecting or listening, and a handshake, do for a login key. */
int ioe_logins_begin(struct job *job);
int ioe_logins_step(struct job *job);
/* Its provider has said that it keeps its credential; or that credential is gone. */
int ioe_logins_note_known(struct ioe_device *device);
int ioe_logins_forget_known(struct ioe_device *device);
struct ioe_login_context ioe_login_context_of(struct job *job, struct ioe_progress *progress);

/* renewal.c: opens the request's parcel, and puts its cls key in that handle. */
int ioe_parcel_install(struct job *job, struct key_record *scratch, ioe_handle handle,
		       struct ioe_bytes pending);

/* Stores a parcel's other keys, and then its cls key, unless the pending secret is empty. */
int ioe_parcel_store(struct ioe_device *device, struct key_record *scratch, ioe_handle handle,
		     struct ioe_bytes pending, struct ioe_bytes contents);

/* post_quantum_renewal.c */
int ioe_post_quantum_renewal_ask(struct job *job);
int ioe_post_quantum_renewal_install(struct job *job);

/* login_renewal.c: a login credential on a cls signature. */
#define LOGIN_FINGERPRINT_SIZE 32

/* That of the authority of a login key or a provider, which follows its ID. */
static inline struct ioe_field login_fingerprint_in(const uint8_t *record)
{
	const uint8_t *id = record + IOE_HEADER_SIZE;

	return (struct ioe_field){id + id[0] + IOE_IDENTITY_MAX_SIZE - IOE_NAME_MAX,
				  LOGIN_FINGERPRINT_SIZE};
}

/* Whether a provider under a new login authority is waiting. */
bool ioe_login_renewal_is_due(struct job *job, struct key_record *scratch);
/* Whether the bulletin invites it to become post-quantum. */
bool ioe_login_renewal_moves_over(const struct job *job);
/* Leaves its pending secret in the one record, and the request at the start of the reply's buffer.
 */
int ioe_login_renewal_begin(struct job *job, struct key_record *login_pending, size_t *request_len,
			    struct key_record *scratch, struct ioe_bytes cls_pending);
/* IOE_ERR_MISMATCH for a response to an earlier request. */
int ioe_login_renewal_finish(struct ioe_device *device, struct key_record *scratch,
			     const struct key_record *login_pending, struct ioe_bytes response);
/* Puts the waiting provider in force, if there is one under that authority. */
int ioe_login_renewal_take_provider(struct ioe_device *device, struct key_record *scratch,
				    struct ioe_field fingerprint);
/* It does nothing for empty records, or on a device that cannot become post-quantum. */
int ioe_login_renewal_move(struct ioe_device *device, struct ioe_bytes authority,
			   struct ioe_bytes issuer);

/* periods.c */
#define HAS_PERIODS (IOE_HAS(GSC) && IOE_HAS(RENEWAL))
/* Whether it should ask for more. Unless its expiry is what ends them, it also lacks keys. */
int ioe_periods_check_due(struct ioe_device *device, bool *is_due, bool *lacks_keys,
			  struct key_record *scratch, uint32_t expires);
int ioe_periods_install(struct ioe_device *device, struct key_record *scratch,
			struct ioe_bytes periods);
/* Its credential for that epoch, or else its lasting key. */
int ioe_periods_load_member(const struct ioe_gsc_member **member, struct job *job, uint64_t epoch);

/* messages.c: the job's group, under a policy whose hidden members that receiver has revealed. */
int ioe_load_group_for(const struct ioe_gsc_group **group, struct job *job,
		       const struct key_record *receiver);

/* lasting_session.c. With an id, only if it has that one. */
int ioe_lasting_session_end(struct ioe_device *device, const uint8_t *id);

/* announcing.c */
bool ioe_is_further_gateway(struct ioe_device *device, ioe_handle key);
/* In the slow lane. `form` is the value of an IOE_OP_ANNOUNCE_EPOCH. */
int ioe_announce(struct ioe_device *device, uint8_t *announcement, size_t *len, ioe_handle key,
		 uint64_t epoch, uint32_t form);

/* gateways.c, under the state lock. IOE_ERR_NO_EPOCH if it has heard none. */
int ioe_gateway_in_use(struct ioe_device *device, const struct known_gateway **gateway);
/* Whether the bulletin in force was there to refuse it when it last announced. */
bool ioe_gateway_is_vouched_for(const struct ioe_device *device,
				const struct known_gateway *gateway);
void ioe_gateways_describe(struct ioe_device *device, struct ioe_status *status,
			   uint32_t generation);
int ioe_gateways_erase(struct ioe_device *device);

/* sensor.c. The counter's record also names the gateway that was in use when it was written. */
int ioe_counter_read(struct ioe_device *device, struct known_gateway *last_used);
/* One that has never been used, and the gateway that it is for. */
int ioe_counter_take(struct ioe_device *device, uint32_t *counter,
		     const struct known_gateway **gateway);
/* After an announcement. */
int ioe_counter_keep_up(struct ioe_device *device, bool is_new_epoch);

#endif /* IOE_FLEET_OPERATIONS_HANDLERS_H_ */
