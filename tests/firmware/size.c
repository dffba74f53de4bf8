/* SPDX-License-Identifier: Apache-2.0 */

/* Refers to every public function of one part of the library, so that the linker keeps it. */

#include <ioe/bls.h>
#include <ioe/idka.h>
#include <ioe/renewal.h>
#include <ioe/transport.h>

#define KEEP(function) __asm__ volatile("" : : "r"(function))

int main(void)
{
#if defined(CLS) || defined(CLS_ALL)
	KEEP(ioe_cls_setup);
	KEEP(ioe_cls_request);
	KEEP(ioe_cls_issue);
	KEEP(ioe_cls_accept);
	KEEP(ioe_cls_signer_load);
	KEEP(ioe_cls_public_key);
	KEEP(ioe_cls_sign);
	KEEP(ioe_cls_verifier_load);
	KEEP(ioe_cls_verify);
#endif
#ifdef CLS_ALL
	KEEP(ioe_cls_verify_batch);
	KEEP(ioe_cls_sign_start);
	KEEP(ioe_cls_verify_start);
	KEEP(ioe_cls_stream_update);
	KEEP(ioe_cls_sign_finish);
	KEEP(ioe_cls_verify_finish);
	KEEP(ioe_cls_stream_abort);
	KEEP(ioe_cls_connect);
	KEEP(ioe_cls_listen);
	KEEP(ioe_bulletin_keygen);
	KEEP(ioe_bulletin_issue);
	KEEP(ioe_bulletin_apply);
	KEEP(ioe_replay_create);
	KEEP(ioe_replay_load);
	KEEP(ioe_replay_advance);
	KEEP(ioe_replay_status);
	KEEP(ioe_epoch_announce);
	KEEP(ioe_epoch_accept);
	KEEP(ioe_renewal_is_due);
	KEEP(ioe_renewal_request);
	KEEP(ioe_parcel_open);
	KEEP(ioe_reading_sign);
	KEEP(ioe_reading_verify);
#endif
#if defined(GSC_SEND) || defined(GSC) || defined(PAIRING_ALL)
	KEEP(ioe_gsc_member_load);
	KEEP(ioe_gsc_destination_load);
	KEEP(ioe_gsc_signcrypt);
#endif
#if defined(GSC) || defined(PAIRING_ALL)
	KEEP(ioe_gsc_setup);
	KEEP(ioe_gsc_join);
	KEEP(ioe_gsc_trace);
	KEEP(ioe_gsc_revoke);
	KEEP(ioe_gsc_receiver_keygen);
	KEEP(ioe_gsc_group_load);
	KEEP(ioe_gsc_group_revoke);
	KEEP(ioe_gsc_unsigncrypt);
	KEEP(ioe_gsc_revoke_lapsed);
	KEEP(ioe_gsc_verify);
	KEEP(ioe_gsc_verify_batch);
	KEEP(ioe_gsc_unsigncrypt_batch);
#endif
#if defined(BLS) || defined(PAIRING_ALL)
	KEEP(ioe_bls_keygen);
	KEEP(ioe_bls_public_key);
	KEEP(ioe_bls_prove_possession);
	KEEP(ioe_bls_sign);
	KEEP(ioe_bls_peer_load);
	KEEP(ioe_bls_verify);
	KEEP(ioe_bls_aggregate);
	KEEP(ioe_bls_verify_aggregate);
#endif
#if defined(IDKA) || defined(PAIRING_ALL)
	KEEP(ioe_idka_setup);
	KEEP(ioe_idka_extract);
	KEEP(ioe_idka_node_load);
	KEEP(ioe_idka_server_load);
	KEEP(ioe_idka_connect);
	KEEP(ioe_idka_listen);
#endif
#if defined(CLS_ALL) || defined(IDKA) || defined(PAIRING_ALL)
	KEEP(ioe_handshake_receive);
	KEEP(ioe_handshake_output);
	KEEP(ioe_handshake_finish);
	KEEP(ioe_session_seal);
	KEEP(ioe_session_open);
#endif
#if !defined(NOTHING) && !defined(GSC_SEND) && !defined(BLS)
	KEEP(ioe_policy_init);
	KEEP(ioe_policy_set_time);
	KEEP(ioe_policy_revoke);
#endif
	return 0;
}
