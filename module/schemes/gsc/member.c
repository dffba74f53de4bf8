/* SPDX-License-Identifier: Apache-2.0 */

#include "schemes/gsc/member.h"

#include <string.h>

IOE_ASSERT_FITS(struct gsc_member, struct ioe_gsc_member);
IOE_ASSERT_FITS(struct gsc_destination, struct ioe_gsc_destination);

IOE_SECRET_FRAME static int gsc_member_load(struct ioe_gsc_member *member,
					    const uint8_t *member_key, size_t member_key_len)
{
	struct gsc_member *state = (struct gsc_member *)member;
	struct ioe_reader reader;
	struct {
		struct ioe_scalar id;
		struct ioe_g1 sk;
	} s;

	if (member == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	ioe_read_start(&reader, IOE_TYPE_GSC_MEMBER_KEY, GSC_SUITE, member_key, member_key_len);

	const uint8_t *id = ioe_read(&reader, GSC_SCALAR_SIZE);
	const uint8_t *sk = ioe_read(&reader, IOE_G1_SIZE);
	/* Only ever hashed, so a device that only sends needs no G2 arithmetic. */
	const uint8_t *P = ioe_read(&reader, IOE_G2_SIZE);

	IOE_TRY(ioe_read_end(&reader));

	int err = ioe_scalar_decode_key(&ioe_pairing_order, &s.id, id);

	if (err == 0) {
		err = ioe_g1_decode(&s.sk, sk);
	}
	if (err == 0) {
		state->id = s.id;
		memcpy(state->P, P, sizeof(state->P));
		memcpy(state->sk_bytes, sk, sizeof(state->sk_bytes));
		ioe_g1_table_build(&state->sk, &s.sk);
		state->loaded = IOE_LOADED;
	}
	ioe_wipe(&s, sizeof(s));
	return err;
}

int ioe_gsc_member_load(struct ioe_gsc_member *member, const uint8_t *member_key,
			size_t member_key_len)
{
	return ioe_clear_stack(G1_DEPTH, gsc_member_load(member, member_key, member_key_len));
}

int ioe_gsc_destination_load(struct ioe_gsc_destination *destination,
			     const uint8_t *destination_key, size_t destination_key_len)
{
	struct gsc_destination state = {.loaded = IOE_LOADED};
	struct ioe_reader reader;

	if (destination == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	ioe_read_start(&reader, IOE_TYPE_GSC_DESTINATION_KEY, GSC_SUITE, destination_key,
		       destination_key_len);

	const uint8_t *pk_w = ioe_read(&reader, IOE_G1_SIZE);

	IOE_TRY(ioe_read_end(&reader));
	IOE_TRY(ioe_g1_decode(&state.point, pk_w));
	memcpy(state.pk_w, pk_w, sizeof(state.pk_w));
	*(struct gsc_destination *)destination = state;
	return 0;
}
