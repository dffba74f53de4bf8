/* SPDX-License-Identifier: Apache-2.0 */

/* One device's keys in each classical scheme, with its authority's. */

#ifndef FLEET_H_
#define FLEET_H_

#include <ioe/bls.h>
#include <ioe/idka.h>

#include "readers.h"

extern struct fleet {
	struct blob master, authority, pending, request, response, key, public_key;
	struct ioe_cls_signer signer;
	struct ioe_cls_verifier verifier;

	struct blob manager, group_key, member_key, roster, revocation, receiver, destination_key;
	struct ioe_gsc_member member;
	struct ioe_gsc_destination destination;
	struct ioe_gsc_group group;

	struct blob idka_master, node_key, server_key;
	struct ioe_idka_node node;
	struct ioe_idka_server server;

	struct blob bulletin_key, issuer;
} f;

void make_fleet(void);

#endif /* FLEET_H_ */
