/* SPDX-License-Identifier: Apache-2.0 */

/* Bytes from the serial line, in any state. So this covers any stream, however it is cut up. */

#include "proof.h"

/* NOLINTNEXTLINE(bugprone-suspicious-include): its state is private. */
#include "links/serial/bridge.c"

void prove_bridge(void)
{
	const struct ioe_field bytes = any_input_up_to(BOUND);
	struct ioe_bridge_packet packet;
	struct bridge state;
	size_t used;

	SCRAMBLE(state);
	state.frame_max = OVERHEAD + any_up_to(IOE_BRIDGE_BODY_MAX);
	/* Without the half for sending, which nothing that arrives may touch. */
	state.buffer = any_bytes(state.frame_max);
	state.arrived = any_up_to(state.frame_max + 1);
	if (ioe_bridge_input((void *)&state, &packet, &used, PARTS(bytes)) == 0) {
		PROVE(used <= bytes.len && __CPROVER_r_ok(packet.body, packet.body_len));
		REACH(packet.body_len == IOE_BRIDGE_BODY_MAX);
	}
	PROVE(state.arrived <= state.frame_max + 1);
}
