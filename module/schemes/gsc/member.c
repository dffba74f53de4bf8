/* SPDX-License-Identifier: Apache-2.0 */

#include "schemes/gsc/member.h"

#include <string.h>

IOE_ASSERT_FITS(struct gsc_member, struct ioe_gsc_member);
IOE_ASSERT_FITS(struct gsc_destination, struct ioe_gsc_destination);

int ioe_gsc_read_member(struct gsc_member_key *key, const uint8_t *record, size_t len)
{
	struct ioe_reader reader;

	ioe_read_start(&reader, IOE_TYPE_GSC_MEMBER_KEY, GSC_SUITE, record, len);

	const uint8_t *id = ioe_read(&reader, GSC_SCALAR_SIZE);
	const uint8_t *sk = ioe_read(&reader, IOE_G1_SIZE);
	const uint8_t *P = ioe_read(&reader, IOE_G2_SIZE);

	IOE_TRY(ioe_read_end(&reader));
	memcpy(key->P, P, sizeof(key->P));
	memcpy(key->sk_bytes, sk, sizeof(key->sk_bytes));
	return ioe_scalar_decode_key(&ioe_pairing_order, &key->id, id);
}

int ioe_gsc_read_destination(const uint8_t **pk_w, const uint8_t *record, size_t len)
{
	struct ioe_reader reader;

	ioe_read_start(&reader, IOE_TYPE_GSC_DESTINATION_KEY, GSC_SUITE, record, len);
	*pk_w = ioe_read(&reader, IOE_G1_SIZE);
	return ioe_read_end(&reader);
}

/* Its copy of the key is off the stack while the table is built. */
IOE_OWN_FRAME static int take_key(struct gsc_member *state, struct ioe_g1 *sk,
				  const uint8_t *record, size_t len)
{
	struct gsc_member_key key;
	int err = ioe_gsc_read_member(&key, record, len);

	if (err == 0) {
		err = ioe_g1_decode(sk, key.sk_bytes);
	}
	if (err == 0) {
		state->key = key;
	}
	ioe_wipe(&key, sizeof(key));
	return err;
}

IOE_SECRET_FRAME static int gsc_member_load(struct ioe_gsc_member *member,
					    const uint8_t *member_key, size_t member_key_len)
{
	struct gsc_member *state = (struct gsc_member *)member;
	struct ioe_g1 sk;
	const int err = member == NULL ? IOE_ERR_ARGUMENT
				       : take_key(state, &sk, member_key, member_key_len);

	if (err == 0) {
#ifdef CONFIG_IOE_GSC_SMALL
		state->sk = sk;
#else
		ioe_g1_table_build(&state->sk, &sk);
#endif
		state->loaded = IOE_LOADED;
	}
	ioe_wipe(&sk, sizeof(sk));
	return err;
}

int ioe_gsc_member_load(struct ioe_gsc_member *member, const uint8_t *member_key,
			size_t member_key_len)
{
	return ioe_clear_stack(GSC_SEND_DEPTH, gsc_member_load(member, member_key, member_key_len));
}

int ioe_gsc_destination_load(struct ioe_gsc_destination *destination,
			     const uint8_t *destination_key, size_t destination_key_len)
{
	struct gsc_destination state = {.loaded = IOE_LOADED};
	const uint8_t *pk_w;

	if (destination == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	IOE_TRY(ioe_gsc_read_destination(&pk_w, destination_key, destination_key_len));
	IOE_TRY(ioe_g1_decode(&state.point, pk_w));
	memcpy(state.pk_w, pk_w, sizeof(state.pk_w));
	*(struct gsc_destination *)destination = state;
	return 0;
}
