/* SPDX-License-Identifier: Apache-2.0 */

/* Refers to every public function of one part of the library, so that the linker keeps it. */

#include <ioe/bls.h>
#include <ioe/cls.h>
#include <ioe/gsc.h>

#define KEEP(function) __asm__ volatile("" : : "r"(function))

int main(void)
{
#ifdef CLS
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
#if defined(GSC_SEND) || defined(GSC)
	KEEP(ioe_gsc_member_load);
	KEEP(ioe_gsc_destination_load);
	KEEP(ioe_gsc_signcrypt);
#endif
#ifdef GSC
	KEEP(ioe_gsc_setup);
	KEEP(ioe_gsc_join);
	KEEP(ioe_gsc_trace);
	KEEP(ioe_gsc_revoke);
	KEEP(ioe_gsc_receiver_keygen);
	KEEP(ioe_gsc_group_load);
	KEEP(ioe_gsc_group_revoke);
	KEEP(ioe_gsc_unsigncrypt);
#endif
#ifdef BLS
	KEEP(ioe_bls_keygen);
	KEEP(ioe_bls_public_key);
	KEEP(ioe_bls_prove_possession);
	KEEP(ioe_bls_sign);
	KEEP(ioe_bls_peer_load);
	KEEP(ioe_bls_verify);
	KEEP(ioe_bls_aggregate);
	KEEP(ioe_bls_verify_aggregate);
#endif
	return 0;
}
