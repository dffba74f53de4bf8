/* SPDX-License-Identifier: Apache-2.0 */

#include "fleet/keys/key_types.h"

#include "schemes/gsc/periods.h"

#define LOADER(name)                                                                               \
	__attribute__((unused)) static int name(__attribute__((unused)) struct ioe_device *device, \
						__attribute__((unused)) void *object,              \
						struct ioe_bytes record)

LOADER(load_signer)
{
	return ioe_cls_signer_load(object, BYTES(record));
}

LOADER(load_verifier)
{
	return ioe_cls_verifier_load(object, &device->policy, device->config->peers,
				     device->config->peer_count, BYTES(record));
}

LOADER(load_member)
{
	return ioe_gsc_member_load(object, BYTES(record));
}

LOADER(check_periods)
{
	struct ioe_gsc_span span;

	return ioe_gsc_periods_span(&span, BYTES(record));
}

LOADER(load_destination)
{
	return ioe_gsc_destination_load(object, BYTES(record));
}

LOADER(load_group)
{
	return ioe_gsc_group_load(object, &device->policy, BYTES(record));
}

LOADER(load_node)
{
	return ioe_idka_node_load(object, BYTES(record));
}

LOADER(load_server)
{
	return ioe_idka_server_load(object, BYTES(record));
}

LOADER(load_bls_peer)
{
	const uint8_t *public_key = record.data + IOE_HEADER_SIZE;

	if (record.len < IOE_FRAME_SIZE + IOE_BLS_PUBLIC_KEY_SIZE) {
		return IOE_ERR_LENGTH;
	}
	return ioe_bls_peer_load(object, record.data[IOE_HEADER_SIZE - 1], public_key,
				 IOE_BLS_PUBLIC_KEY_SIZE, public_key + IOE_BLS_PUBLIC_KEY_SIZE,
				 record.len - IOE_FRAME_SIZE - IOE_BLS_PUBLIC_KEY_SIZE);
}

LOADER(check_receiver)
{
	uint8_t destination[IOE_GSC_DESTINATION_KEY_SIZE];

	return ioe_gsc_destination_key(destination, BYTES(record));
}

LOADER(check_login)
{
	enum ioe_login_suite suite;
	struct ioe_identity identity;

	return ioe_login_inspect(&suite, &identity, BYTES(record));
}

LOADER(load_login_authority)
{
	struct login_authority *authority = object;

	IOE_TRY(check_login(device, NULL, record));
	memcpy(authority->bytes, BYTES(record));
	authority->len = record.len;
	return 0;
}

#define IN(object)                                                                                 \
	offsetof(struct working_objects, object), sizeof(((struct working_objects *)0)->object)
#define NOWHERE 0, 0

const struct key_type ioe_key_types[] = {
#ifdef CONFIG_IOE_CLS
	{IOE_CLS_KEY, load_signer, IN(signer)},
	{IOE_CLS_AUTHORITY, load_verifier, IN(verifier)},
	{IOE_CLS_PENDING, NULL, NOWHERE},
#endif
#ifdef CONFIG_IOE_BULLETIN
	{IOE_BULLETIN_ISSUER, NULL, NOWHERE},
#endif
#ifdef CONFIG_IOE_GSC
	{IOE_GSC_MEMBER_KEY, load_member, IN(member)},
	{IOE_GSC_PERIODS, check_periods, NOWHERE},
	{IOE_GSC_DESTINATION_KEY, load_destination, IN(destination)},
#endif
#ifdef CONFIG_IOE_GSC_VERIFY
	{IOE_GSC_GROUP_KEY, load_group, IN(group)},
	{IOE_GSC_RECEIVER_KEY, check_receiver, NOWHERE},
#endif
#ifdef CONFIG_IOE_IDKA
	{IOE_IDKA_NODE_KEY, load_node, IN(node)},
	{IOE_IDKA_SERVER_KEY, load_server, IN(server)},
#endif
#ifdef CONFIG_IOE_BLS
	{IOE_BLS_KEY, NULL, NOWHERE},
	{IOE_BLS_PEER, load_bls_peer, IN(bls_peer)},
#endif
#if defined(CONFIG_IOE_PQID) && defined(CONFIG_IOE_READING)
	{IOE_LOGIN_AUTHORITY, load_login_authority, IN(login_authority)},
#elif defined(CONFIG_IOE_LOGIN)
	{IOE_LOGIN_AUTHORITY, check_login, NOWHERE},
#endif
#ifdef CONFIG_IOE_LOGIN
	{IOE_LOGIN_PROVIDER_KEY, check_login, NOWHERE},
	{IOE_LOGIN_PROVIDER, check_login, NOWHERE},
	{IOE_LOGIN_PENDING, NULL, NOWHERE},
	{IOE_LOGIN_KEY, check_login, NOWHERE},
#endif
	{0},
};

_Static_assert(IOE_COUNT(ioe_key_types) <= KEY_TYPES_MAX + 1, "each has a struct loaded");

const struct key_type *ioe_key_type_named(uint8_t type)
{
	for (const struct key_type *each = ioe_key_types; each->type != 0; each++) {
		if (each->type == type) {
			return each;
		}
	}
	return NULL;
}
