/* SPDX-License-Identifier: Apache-2.0 */

/* Whatever a device's flash holds: any record at any index, and another at each reading. */

#include "proof.h"

#include "fleet/keys/bulletin.h"
#include "fleet/keys/key_record.h"

static size_t pieces;

static int any_record(void *context, enum ioe_shelf shelf, uint16_t index, uint8_t *out,
		      size_t *len)
{
	(void)context;
	(void)shelf;
	(void)index;
	/* The head, and then its pieces. */
	ASSUME(pieces++ <= BOUND);
	scramble(out, *len);
	*len = any_up_to(*len);
	return any_result();
}

static const struct ioe_port port = {.read = any_record};
static struct ioe_device_config config = {.port = &port};

static struct ioe_device *any_device(void)
{
	/* Only its start, since the store must touch no more. */
	static const struct ioe_device_config *device = &config;

	return (void *)&device;
}

void prove_store(void)
{
	struct output record = any_output();

	if (ioe_store_read(any_device(), nondet_byte(), (uint16_t)nondet_u32(), INTO(record)) ==
	    0) {
		PROVE(record.len <= record.room);
		REACH(ioe_frame_check(record.data, record.len) == 0 && pieces > BOUND);
	}
}

void prove_stored_state(void)
{
	const struct ioe_field fields = any_input_up_to(STATE_FIELDS_MAX);

	REACH(ioe_state_read(any_device(), (uint16_t)nondet_u32(), (uint8_t *)PARTS(fields)) == 0);
}
