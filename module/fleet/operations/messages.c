/* SPDX-License-Identifier: Apache-2.0 */

/* Operations that use one stored key on one message, or tell about it. */

#include <ioe/bls.h>
#include <ioe/pqid.h>

#include "fleet/operations/handlers.h"

static int reply_with_type(struct job *job, const struct key_record *record)
{
	job->reply.value = record->bytes[0];
	return 0;
}

int ioe_op_describe(struct job *job)
{
	return ioe_key_use(job, KEY_NONE, reply_with_type);
}

static int reply_with_record(struct job *job, const struct key_record *record)
{
	return job_reply_with(job, RECORD(*record));
}

int ioe_op_export(struct job *job)
{
	return IOE_HAS(SERVICE_EXPORT) ? ioe_key_use(job, KEY_NONE, reply_with_record)
				       : IOE_ERR_DENIED;
}

/* The fields of a bls record, as two arguments, and its suite. */
#define BLS_FIELDS(record) (record)->bytes + IOE_HEADER_SIZE, (record)->len - IOE_FRAME_SIZE
#define BLS_SUITE(record)  (record)->bytes[IOE_HEADER_SIZE - 1]

static int reply_with_bls_peer(struct job *job, const struct key_record *record)
{
	return job_reply_with(job, BLS_FIELDS(record));
}

static int reply_with_bls_public_key(struct job *job, const struct key_record *record)
{
	uint8_t bytes[IOE_BLS_PUBLIC_KEY_SIZE + IOE_BLS_SIGNATURE_SIZE];

	IOE_TRY(ioe_bls_public_key(bytes, BLS_FIELDS(record)));
	if (BLS_SUITE(record) != IOE_BLS_POP) {
		return job_reply_with(job, bytes, IOE_BLS_PUBLIC_KEY_SIZE);
	}
	IOE_TRY(job_may_continue(job));
	IOE_TRY(ioe_bls_prove_possession(bytes + IOE_BLS_PUBLIC_KEY_SIZE, BLS_FIELDS(record)));
	return job_reply_with(job, bytes, sizeof(bytes));
}

static int reply_with_destination(struct job *job, const struct key_record *record)
{
	uint8_t destination[IOE_GSC_DESTINATION_KEY_SIZE];

	IOE_TRY(ioe_gsc_destination_key(destination, RECORD(*record)));
	return job_reply_with(job, destination, sizeof(destination));
}

/* Says why the key will not do: it is missing, damaged, of a scheme that is off, or another kind.
 */
static int refuse(struct job *job)
{
	const int err =
		ioe_key_use(job, ioe_key_type(job->device, job->request.key), reply_with_type);

	return err != 0 ? err : IOE_ERR_TYPE;
}

int ioe_op_public_key(struct job *job)
{
	const uint8_t type = ioe_key_type(job->device, job->request.key);
	const struct ioe_cls_signer *signer;

	if (type == IOE_CLS_AUTHORITY || type == IOE_GSC_GROUP_KEY ||
	    type == IOE_GSC_DESTINATION_KEY || type == IOE_BULLETIN_ISSUER ||
	    type == IOE_LOGIN_AUTHORITY || type == IOE_LOGIN_PROVIDER) {
		return ioe_key_use(job, type, reply_with_record);
	}
	if (IOE_HAS(CLS) && type == IOE_CLS_KEY) {
		IOE_TRY(ioe_key_load(job->device, &signer, job->request.key, type));
		return ioe_cls_public_key(signer, OUTPUT(job));
	}
	if (IOE_HAS(GSC_VERIFY) && type == IOE_GSC_RECEIVER_KEY) {
		return ioe_key_use(job, type, reply_with_destination);
	}
	if (IOE_HAS(BLS) && (type == IOE_BLS_KEY || type == IOE_BLS_PEER)) {
		return ioe_key_use(job, type,
				   type == IOE_BLS_KEY ? reply_with_bls_public_key
						       : reply_with_bls_peer);
	}
	return refuse(job);
}

/* Silently dropping associated data would leave a caller believing that it is bound. */
static int check_no_ad(const struct job *job)
{
	return job->request.ad.len == 0 ? 0 : IOE_ERR_ARGUMENT;
}

static int sign_with_bls(struct job *job, const struct key_record *record)
{
	uint8_t signature[IOE_BLS_SIGNATURE_SIZE];

	IOE_TRY(check_no_ad(job));
	IOE_TRY(ioe_bls_sign(signature, BLS_SUITE(record), BLS_FIELDS(record),
			     BYTES(job->request.data)));
	return job_reply_with(job, signature, sizeof(signature));
}

static int sign_with_pqid(struct job *job, const struct key_record *key)
{
	const struct ioe_request *request = &job->request;

	return ioe_pqid_sign(&job->device->rng, OUTPUT(job), RECORD(*key), request->value,
			     BYTES(request->ad), BYTES(request->data));
}

static int verify_with_pqid(struct job *job, const struct key_record *authority)
{
	const struct ioe_request *request = &job->request;

	IOE_TRY(ioe_held_policy_refresh(job->device));
	return ioe_pqid_verify(&job->device->policy, &job->reply.identity, &job->reply.value,
			       RECORD(*authority), BYTES(request->signature), BYTES(request->ad),
			       BYTES(request->data));
}

/* While the login authority rolls over, a signer may be under the one before. */
static int verify_under_either(struct job *job)
{
	const ioe_handle earlier = IOE_HANDLE_EARLIER_LOGIN_AUTHORITY;
	const int err = ioe_key_use(job, IOE_LOGIN_AUTHORITY, verify_with_pqid);

	if (err != IOE_ERR_CREDENTIAL || job->request.key != IOE_HANDLE_LOGIN_AUTHORITY ||
	    ioe_key_type(job->device, earlier) != IOE_LOGIN_AUTHORITY) {
		return err;
	}
	job->request.key = earlier;
	return ioe_key_use(job, IOE_LOGIN_AUTHORITY, verify_with_pqid);
}

int ioe_op_sign(struct job *job)
{
	struct ioe_device *device = job->device;
	const struct ioe_request *request = &job->request;
	const uint8_t type = ioe_key_type(device, request->key);
	const struct ioe_cls_signer *signer;

	if (IOE_HAS(CLS) && type == IOE_CLS_KEY) {
		IOE_TRY(ioe_key_load(device, &signer, request->key, type));
		return ioe_cls_sign(signer, &device->rng, OUTPUT(job), BYTES(request->ad),
				    BYTES(request->data));
	}
	if (IOE_HAS(PQID) && type == IOE_LOGIN_KEY) {
		return ioe_key_use(job, type, sign_with_pqid);
	}
	return IOE_HAS(BLS) && type == IOE_BLS_KEY ? ioe_key_use(job, type, sign_with_bls)
						   : refuse(job);
}

int ioe_op_verify(struct job *job)
{
	struct ioe_device *device = job->device;
	const struct ioe_request *request = &job->request;
	const uint8_t type = ioe_key_type(device, request->key);
	struct ioe_cls_verifier *verifier;
	const struct ioe_bls_peer *peer;

	if (IOE_HAS(CLS) && type == IOE_CLS_AUTHORITY) {
		IOE_TRY(ioe_held_policy_refresh(device));
		IOE_TRY(ioe_key_load_anchor(&verifier, job, request->key, type));
		return ioe_cls_verify(verifier, &job->reply.identity, BYTES(request->public_key),
				      BYTES(request->signature), BYTES(request->ad),
				      BYTES(request->data));
	}
	if (IOE_HAS(PQID) && type == IOE_LOGIN_AUTHORITY) {
		return verify_under_either(job);
	}
	if (IOE_HAS(BLS) && type == IOE_BLS_PEER) {
		IOE_TRY(check_no_ad(job));
		IOE_TRY(ioe_key_load(device, &peer, request->key, type));
		IOE_TRY(job_may_continue(job));
		return ioe_bls_verify(peer, BYTES(request->signature), BYTES(request->data));
	}
	return refuse(job);
}

#ifdef CONFIG_IOE_GSC
int ioe_op_signcrypt(struct job *job)
{
	const struct ioe_request *request = &job->request;
	const struct ioe_gsc_destination *destinations;
	const struct ioe_gsc_member *member;

	IOE_TRY(ioe_key_load(job->device, &member, request->key, IOE_GSC_MEMBER_KEY));
	IOE_TRY(ioe_key_load_destinations(&destinations, job));
	return ioe_gsc_signcrypt(member, &job->device->rng, OUTPUT(job), destinations,
				 1 + request->value, BYTES(request->ad), BYTES(request->data));
}
#endif

int ioe_load_group_for(const struct ioe_gsc_group **group, struct job *job,
		       const struct key_record *receiver)
{
	/* If this fails, the group refuses everyone. */
	if (IOE_HAS(BULLETIN) && IOE_HAS(GSC_VERIFY)) {
		lock_out_lanes(job->device);
		(void)ioe_bulletin_reveal(&job->device->policy, RECORD(*receiver));
		let_in_lanes(job->device);
	}
	IOE_TRY(ioe_key_load_anchor(group, job, job->request.peer, IOE_GSC_GROUP_KEY));
	return job_may_continue(job);
}

static int open_message(struct job *job, const struct key_record *receiver)
{
	const struct ioe_gsc_group *group;

	IOE_TRY(ioe_load_group_for(&group, job, receiver));
	return ioe_gsc_unsigncrypt(group, OUTPUT(job), RECORD(*receiver), BYTES(job->request.ad),
				   BYTES(job->request.data));
}

int ioe_op_unsigncrypt(struct job *job)
{
	return ioe_key_use(job, IOE_GSC_RECEIVER_KEY, open_message);
}
