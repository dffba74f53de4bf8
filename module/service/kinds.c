/* SPDX-License-Identifier: Apache-2.0 */

#include "service/kinds.h"

#include <ioe/bls.h>
#include <ioe/idka.h>

#include "service/keys.h"
#include "service/operations.h"
#include "service/store.h"

__maybe_unused static int load_signer(void *object, struct ioe_bytes record)
{
	return ioe_cls_signer_load(object, BYTES(record));
}

__maybe_unused static int load_verifier(void *object, struct ioe_bytes record)
{
	static struct ioe_cls_peer peers[CONFIG_IOE_SERVICE_PEERS];

	return ioe_cls_verifier_load(object, &ioe_fleet_policy, peers, CONFIG_IOE_SERVICE_PEERS,
				     BYTES(record));
}

__maybe_unused static int load_member(void *object, struct ioe_bytes record)
{
	return ioe_gsc_member_load(object, BYTES(record));
}

__maybe_unused static int load_destination(void *object, struct ioe_bytes record)
{
	return ioe_gsc_destination_load(object, BYTES(record));
}

__maybe_unused static int load_group(void *object, struct ioe_bytes record)
{
	return ioe_gsc_group_load(object, &ioe_fleet_policy, BYTES(record));
}

__maybe_unused static int load_node(void *object, struct ioe_bytes record)
{
	return ioe_idka_node_load(object, BYTES(record));
}

__maybe_unused static int load_server(void *object, struct ioe_bytes record)
{
	return ioe_idka_server_load(object, BYTES(record));
}

__maybe_unused static int load_bls_peer(void *object, struct ioe_bytes record)
{
	const uint8_t *public_key = record.data + FRAME_HEADER_SIZE;

	if (record.len < FRAME_SIZE + IOE_BLS_PUBLIC_KEY_SIZE) {
		return IOE_ERR_LENGTH;
	}
	return ioe_bls_peer_load(object, record.data[FRAME_HEADER_SIZE - 1], public_key,
				 IOE_BLS_PUBLIC_KEY_SIZE, public_key + IOE_BLS_PUBLIC_KEY_SIZE,
				 record.len - FRAME_SIZE - IOE_BLS_PUBLIC_KEY_SIZE);
}

__maybe_unused static int check_receiver(void *unused, struct ioe_bytes record)
{
	uint8_t destination[IOE_GSC_DESTINATION_KEY_SIZE];

	ARG_UNUSED(unused);
	return ioe_gsc_destination_key(destination, BYTES(record));
}

__maybe_unused static int check_login(void *unused, struct ioe_bytes record)
{
	enum ioe_login_suite suite;
	struct ioe_identity identity;

	ARG_UNUSED(unused);
	return ioe_login_inspect(&suite, &identity, BYTES(record));
}

#define WITH_OBJECT(type, load, object_type)                                                       \
	{                                                                                          \
		type, load, &(object_type){}, &(struct loaded){}, sizeof(object_type)              \
	}
#define KIND(option, ...) IF_ENABLED(CONFIG_IOE_##option, (__VA_ARGS__, ))

/* clang-format off */
const struct kind ioe_kinds[] = {
	KIND(CLS, WITH_OBJECT(IOE_CLS_KEY, load_signer, struct ioe_cls_signer))
	KIND(CLS, WITH_OBJECT(IOE_CLS_AUTHORITY, load_verifier, struct ioe_cls_verifier))
	KIND(CLS, {IOE_CLS_PENDING})
	KIND(BULLETIN, {IOE_BULLETIN_ISSUER})
	KIND(GSC, WITH_OBJECT(IOE_GSC_MEMBER_KEY, load_member, struct ioe_gsc_member))
	KIND(GSC, WITH_OBJECT(IOE_GSC_DESTINATION_KEY, load_destination, struct ioe_gsc_destination))
	KIND(GSC_VERIFY, WITH_OBJECT(IOE_GSC_GROUP_KEY, load_group, struct ioe_gsc_group))
	KIND(GSC_VERIFY, {IOE_GSC_RECEIVER_KEY, check_receiver})
	KIND(IDKA, WITH_OBJECT(IOE_IDKA_NODE_KEY, load_node, struct ioe_idka_node))
	KIND(IDKA, WITH_OBJECT(IOE_IDKA_SERVER_KEY, load_server, struct ioe_idka_server))
	KIND(BLS, {IOE_BLS_KEY})
	KIND(BLS, WITH_OBJECT(IOE_BLS_PEER, load_bls_peer, struct ioe_bls_peer))
	KIND(LOGIN, {IOE_LOGIN_AUTHORITY, check_login})
	KIND(LOGIN, {IOE_LOGIN_PROVIDER_KEY, check_login})
	KIND(LOGIN, {IOE_LOGIN_PROVIDER, check_login})
	KIND(LOGIN, {IOE_LOGIN_PENDING})
	KIND(LOGIN, {IOE_LOGIN_KEY, check_login})
	{0},
};
/* clang-format on */

const struct kind *ioe_kind_of(uint8_t type)
{
	for (const struct kind *kind = ioe_kinds; kind->type != KEY_NONE; kind++) {
		if (kind->type == type) {
			return kind;
		}
	}
	return NULL;
}
