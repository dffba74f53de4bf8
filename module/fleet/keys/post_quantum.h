/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A device that holds a post-quantum issuer obeys no classical signature. The standard handles of
 * the issuer and the authority then stand for their post-quantum counterparts, so firmware that was
 * written for cls moves over unchanged.
 */

#ifndef IOE_FLEET_KEYS_POST_QUANTUM_H_
#define IOE_FLEET_KEYS_POST_QUANTUM_H_

#include "fleet/keys/key_record.h"
#include "transport/statement.h"

static inline bool key_is_post_quantum(const struct ioe_device *device, uint32_t key, uint8_t type)
{
	return IOE_HAS(PQID) && ioe_key_type(device, key) == type &&
	       suite_is_post_quantum(device->suites[key - 1]);
}

/* Or else damage to the one record would let classical signatures count again. */
static inline bool has_second_issuer(const struct ioe_device *device)
{
	const ioe_handle key = IOE_HANDLE_POST_QUANTUM_ISSUER;

	return IOE_HAS(PQID) && (ioe_key_type(device, key) == KEY_DAMAGED ||
				 (key_is_post_quantum(device, key, IOE_BULLETIN_ISSUER) &&
				  ioe_statement_signature_size(device->suites[key - 1]) > 0));
}

static inline bool device_is_post_quantum(const struct ioe_device *device)
{
	return has_second_issuer(device) ||
	       (IOE_HAS(PQID) && ioe_key_type(device, IOE_HANDLE_AUTHORITY) == KEY_NONE &&
		key_is_post_quantum(device, IOE_HANDLE_LOGIN_AUTHORITY, IOE_LOGIN_AUTHORITY));
}

/* A device that has a cls key goes on signing with it, which costs a hundredth of the bytes. */
static inline ioe_handle signing_key(const struct ioe_device *device, ioe_handle key)
{
	return key == IOE_HANDLE_KEY && ioe_key_type(device, key) == KEY_NONE &&
			       key_is_post_quantum(device, IOE_HANDLE_LOGIN_KEY, IOE_LOGIN_KEY)
		       ? IOE_HANDLE_LOGIN_KEY
		       : key;
}

/* The authority under which a gateway checks a message, of whichever scheme that is. */
static inline ioe_handle authority_of(struct ioe_bytes message)
{
	return IOE_HAS(PQID) && is_post_quantum(BYTES(message)) ? IOE_HANDLE_LOGIN_AUTHORITY
								: IOE_HANDLE_AUTHORITY;
}

#endif /* IOE_FLEET_KEYS_POST_QUANTUM_H_ */
