/* SPDX-License-Identifier: Apache-2.0 */

#include "fleet.h"

struct fleet f;

static void enrol_in_cls(void)
{
	REQUIRE(ioe_cls_setup(&rng, OUT(f.master), OUT(f.authority), IOE_CLS_P256));
	REQUIRE(ioe_cls_request(&rng, OUT(f.pending), OUT(f.request), IN(f.authority), device.name,
				device.name_len));
	REQUIRE(ioe_cls_issue(&rng, OUT(f.response), IN(f.master), IN(f.request), &device));
	REQUIRE(ioe_cls_accept(OUT(f.key), IN(f.pending), IN(f.response)));
	REQUIRE(ioe_cls_signer_load(&f.signer, IN(f.key)));
	REQUIRE(ioe_cls_public_key(&f.signer, OUT(f.public_key)));
	REQUIRE(ioe_cls_verifier_load(&f.verifier, NULL, NULL, 0, IN(f.authority)));
}

static void enrol_in_gsc(void)
{
	REQUIRE(ioe_gsc_setup(&rng, FIXED(f.manager, IOE_GSC_MANAGER_KEY_SIZE),
			      FIXED(f.group_key, IOE_GSC_GROUP_KEY_SIZE)));
	REQUIRE(ioe_gsc_join(&rng, FIXED(f.member_key, IOE_GSC_MEMBER_KEY_SIZE),
			     FIXED(f.roster, IOE_GSC_ROSTER_ENTRY_SIZE), IN(f.manager), &device));
	REQUIRE(ioe_gsc_revoke(FIXED(f.revocation, IOE_GSC_REVOCATION_SIZE), IN(f.roster)));
	REQUIRE(ioe_gsc_receiver_keygen(&rng, FIXED(f.receiver, IOE_GSC_RECEIVER_KEY_SIZE),
					FIXED(f.destination_key, IOE_GSC_DESTINATION_KEY_SIZE)));
	REQUIRE(ioe_gsc_member_load(&f.member, IN(f.member_key)));
	REQUIRE(ioe_gsc_destination_load(&f.destination, IN(f.destination_key)));
	REQUIRE(ioe_gsc_group_load(&f.group, NULL, IN(f.group_key)));
}

static void enrol_in_idka(void)
{
	REQUIRE(ioe_idka_setup(&rng, FIXED(f.idka_master, IOE_IDKA_MASTER_KEY_SIZE)));
	REQUIRE(ioe_idka_extract(OUT(f.node_key), IN(f.idka_master), IOE_IDKA_NODE, &device));
	REQUIRE(ioe_idka_extract(OUT(f.server_key), IN(f.idka_master), IOE_IDKA_SERVER, &device));
	REQUIRE(ioe_idka_node_load(&f.node, IN(f.node_key)));
	REQUIRE(ioe_idka_server_load(&f.server, IN(f.server_key)));
}

void make_fleet(void)
{
	enrol_in_cls();
	enrol_in_gsc();
	enrol_in_idka();
	REQUIRE(ioe_bulletin_keygen(&rng, OUT(f.bulletin_key), OUT(f.issuer), IOE_CLS_P256));
}
