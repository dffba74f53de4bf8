/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The bridge role: whole messages between the mesh and a UART, unread. A message is taken from the
 * mesh only when the computer has confirmed the last, so senders time out while it is away.
 */

#include <string.h>

#include <zephyr/drivers/uart.h>
#include <zephyr/random/random.h>
#include <zephyr/sys/byteorder.h>
#include <zephyr/sys/ring_buffer.h>

#include <ioe/bridge.h>

#include "links/mesh/transfers.h"

#define TICK_MS 100

BUILD_ASSERT(IOE_BRIDGE_LANES <= LANES);

/* One writer and one reader, so it needs no lock. */
RING_BUF_DECLARE(ioe_serial_input, 256);

static struct ioe_bridge bridge;
static bool must_greet = true;
static struct lane {
	bool is_unreported;
	bool has_started;
	uint16_t address;
} lanes[IOE_BRIDGE_LANES];

static void on_interrupt(const struct device *uart, void *unused)
{
	uint8_t byte;

	while (uart_irq_update(uart) > 0 && uart_irq_rx_ready(uart) > 0) {
		/* That holds the sender back, where the line has flow control. */
		if (ring_buf_space_get(&ioe_serial_input) == 0) {
			uart_irq_rx_disable(uart);
			break;
		}
		if (uart_fifo_read(uart, &byte, 1) != 1) {
			break;
		}
		(void)ring_buf_put(&ioe_serial_input, &byte, 1);
	}
	k_sem_give(&ioe_mesh_wake);
}

int ioe_bridge_role_open(const struct device *uart, uint8_t *buffer)
{
	if (!device_is_ready(uart) || uart_irq_callback_set(uart, on_interrupt) != 0) {
		return IOE_ERR_ARGUMENT;
	}
	return ioe_bridge_init(&bridge, buffer, MESSAGE_MAX, sys_rand32_get());
}

static void obey(const struct ioe_bridge_packet *packet)
{
	if (packet->kind == IOE_BRIDGE_HELLO) {
		must_greet = true;
		memset(lanes, 0, sizeof(lanes));
	} else if (packet->kind == IOE_BRIDGE_SLOW) {
		ioe_transfers_slow(packet->address);
	} else if (packet->kind == IOE_BRIDGE_SEND && packet->lane < IOE_BRIDGE_LANES) {
		const int err =
			ioe_transfer_start(packet->lane, packet->address,
					   (struct ioe_bytes){packet->body, packet->body_len});

		lanes[packet->lane] = (struct lane){true, err == 0, packet->address};
	}
}

static void take_input(const struct device *uart)
{
	struct ioe_bridge_packet packet;
	uint8_t byte;
	size_t used;

	while (ring_buf_get(&ioe_serial_input, &byte, 1) == 1) {
		if (ioe_bridge_input(&bridge, &packet, &used, &byte, 1) == 0) {
			obey(&packet);
		}
	}
	uart_irq_rx_enable(uart);
}

/* The body lies in `message`. */
static bool choose(struct ioe_bridge_packet *packet, uint8_t *message)
{
	struct ioe_fragment_origin origin;

	if (must_greet) {
		must_greet = false;
		sys_put_be16(MESSAGE_MAX, message);
		*packet = (struct ioe_bridge_packet){IOE_BRIDGE_READY, 0, ioe_mesh_own_address(),
						     message, 2};
		return true;
	}
	ARRAY_FOR_EACH(lanes, i) {
		int result = IOE_ERR_STATE;

		if (lanes[i].is_unreported &&
		    (!lanes[i].has_started || ioe_transfer_has_ended(i, &result))) {
			lanes[i].is_unreported = false;
			message[0] = result == 0;
			*packet = (struct ioe_bridge_packet){IOE_BRIDGE_SENT, (uint8_t)i,
							     lanes[i].address, message, 1};
			return true;
		}
	}
	*packet = (struct ioe_bridge_packet){.kind = IOE_BRIDGE_HEARD, .body = message};
	if (ioe_transfer_receive(&origin, message, &packet->body_len) != 0) {
		return false;
	}
	packet->address = origin.address;
	return true;
}

void ioe_bridge_role_serve(const struct device *uart, uint8_t *message)
{
	struct ioe_bridge_packet packet;
	uint8_t byte;

	while (true) {
		size_t len = 1;

		take_input(uart);
		if (ioe_bridge_is_idle(&bridge) && choose(&packet, message)) {
			(void)ioe_bridge_send(&bridge, &packet);
		}
		(void)ioe_bridge_output(&bridge, &byte, &len, k_uptime_get_32());
		if (len > 0) {
			uart_poll_out(uart, byte);
		} else {
			(void)k_sem_take(&ioe_mesh_wake,
					 ioe_bridge_is_idle(&bridge) ? K_FOREVER : K_MSEC(TICK_MS));
		}
	}
}
