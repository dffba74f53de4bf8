/* SPDX-License-Identifier: Apache-2.0 */

/* The standard handles of public keys, which stand for whatever the bulletin lists in their role.
 */

#include "service/keys.h"
#include "service/operations.h"
#include "service/store.h"

static const struct follower {
	ioe_handle key;
	uint8_t type;
	enum ioe_key_role role;
} followers[] = {
	{IOE_HANDLE_AUTHORITY, IOE_CLS_AUTHORITY, IOE_KEY_AUTHORITY},
	{IOE_HANDLE_DESTINATION, IOE_GSC_DESTINATION_KEY, IOE_KEY_GATEWAY},
	{IOE_HANDLE_GROUP, IOE_GSC_GROUP_KEY, IOE_KEY_GROUP},
	{IOE_HANDLE_PROVIDER, IOE_LOGIN_PROVIDER, IOE_KEY_PROVIDER},
};

static const struct follower *follower_at(uint32_t key)
{
	ARRAY_FOR_EACH_PTR(followers, follower) {
		if (follower->key == key && follower->type == ioe_key_type(key)) {
			return follower;
		}
	}
	return NULL;
}

bool ioe_key_follows_bulletin(uint32_t key)
{
	return IS_ENABLED(CONFIG_IOE_BULLETIN) && follower_at(key) != NULL;
}

int ioe_key_read_listed(struct key_record *record, uint32_t key, size_t choice)
{
	if (!ioe_key_follows_bulletin(key)) {
		return IOE_ERR_NOT_FOUND;
	}
	/* The stored key may be the very one that the lost bulletin replaced. */
	IOE_TRY(ioe_fleet_check());

	const struct follower *follower = follower_at(key);

	for (size_t index = 0;; index++) {
		record->len = sizeof(record->bytes);

		const int err = ioe_policy_key(&ioe_fleet_policy, record->bytes, &record->len,
					       follower->role, index);

		/* A role may also hold keys of schemes that this build lacks. */
		IOE_TRY(err == IOE_ERR_BUFFER ? 0 : err);
		if (err == 0 && ioe_frame_check(RECORD(*record)) == 0 &&
		    record->bytes[0] == follower->type && choice-- == 0) {
			return 0;
		}
	}
}
