/* SPDX-License-Identifier: Apache-2.0 */

#include "links/mesh/transfers.h"

#include <string.h>

#include <zephyr/random/random.h>

#include "transport/courier.h"

#define OPCODE      BT_MESH_MODEL_OP_3(CONFIG_IOE_MESH_OPCODE, CONFIG_IOE_MESH_COMPANY_ID)
#define OPCODE_SIZE 3
#define FRAME_SIZE                                                                                 \
	MIN(BT_MESH_TX_SDU_MAX - BT_MESH_MIC_SHORT - OPCODE_SIZE,                                  \
	    IOE_FRAGMENT_HEADER_SIZE + IOE_FRAGMENTS_MAX)

#define TIMEOUT_MS ((CONFIG_IOE_MESH_RETRIES + 1) * CONFIG_IOE_MESH_RETRY_MS)
/* A running stack is done with a frame in a few seconds. A suspended one keeps it. */
#define STALL_MS   MAX(TIMEOUT_MS, 10000)

BUILD_ASSERT(FRAME_SIZE > IOE_FRAGMENT_HEADER_SIZE &&
		     MESSAGE_MAX <= (FRAME_SIZE - IOE_FRAGMENT_HEADER_SIZE) * IOE_FRAGMENTS_MAX,
	     "CONFIG_BT_MESH_TX_SEG_MAX is too small for CONFIG_IOE_MESH_MESSAGE_SIZE");

static const struct ioe_fragment_pace pace = {
	.frame_size = FRAME_SIZE,
	.gap_ms = CONFIG_IOE_MESH_GAP_MS,
	.retry_ms = CONFIG_IOE_MESH_RETRY_MS,
	.retries = CONFIG_IOE_MESH_RETRIES,
	.rounds = CONFIG_IOE_MESH_GROUP_ROUNDS,
};

static struct ioe_transfer transfers[LANES];
static struct lane {
	int result;
	bool is_unreported;
} lanes[LANES];
static uint8_t outbox[MIN(CONFIG_IOE_MESH_OUTBOX, LANES) * MESSAGE_MAX];

K_SEM_DEFINE(ioe_mesh_wake, 0, 1);

static bool is_open;
static const struct bt_mesh_model *model;
static struct ioe_courier courier;
/* Never held across a call into the stack or the service. */
static K_MUTEX_DEFINE(lock);
static K_CONDVAR_DEFINE(transfer_ended);
static atomic_t is_on_air;

static void send_frames(struct k_work *work);
static K_WORK_DELAYABLE_DEFINE(sending, send_frames);
static void time_out(struct k_work *work);
static K_WORK_DELAYABLE_DEFINE(stall, time_out);

static void frame_ended(int err, void *unused)
{
	atomic_clear(&is_on_air);
	(void)k_work_cancel_delayable(&stall);
	(void)k_work_reschedule(&sending, K_NO_WAIT);
}

static void frame_started(uint16_t duration, int err, void *unused)
{
	if (err != 0) {
		frame_ended(err, unused);
	}
}

static uint16_t bound_key(void)
{
	for (size_t i = 0; model != NULL && i < model->keys_cnt; i++) {
		if (model->keys[i] != BT_MESH_KEY_UNUSED) {
			return model->keys[i];
		}
	}
	return BT_MESH_KEY_UNUSED;
}

static int send_frame(uint16_t address, const uint8_t *frame, size_t len,
		      const struct bt_mesh_send_cb *callbacks)
{
	BT_MESH_MODEL_BUF_DEFINE(buffer, OPCODE, FRAME_SIZE);
	struct bt_mesh_msg_ctx context = BT_MESH_MSG_CTX_INIT_APP(bound_key(), address);

	bt_mesh_model_msg_init(&buffer, OPCODE);
	net_buf_simple_add_mem(&buffer, frame, len);
	return bt_mesh_model_send(model, &context, &buffer, callbacks, NULL);
}

/* If it is lost, the sender asks again. */
static void send_status(uint16_t address, const struct ioe_fragment_status *status)
{
	if (status->len > 0) {
		(void)send_frame(address, status->bytes, status->len, NULL);
	}
}

static void note_end(void *unused, size_t lane, int result)
{
	lanes[lane].result = result;
	lanes[lane].is_unreported = true;
	(void)k_condvar_broadcast(&transfer_ended);
	k_sem_give(&ioe_mesh_wake);
}

static void end_all(int result)
{
	(void)k_mutex_lock(&lock, K_FOREVER);
	ioe_courier_end_all(&courier, result);
	frame_ended(0, NULL);
	(void)k_mutex_unlock(&lock);
}

static void time_out(struct k_work *work)
{
	end_all(IOE_ERR_TIMEOUT);
}

/* One frame is with the stack at a time, which leaves its buffers to the application's models. */
static void send_frames(struct k_work *work)
{
	static const struct bt_mesh_send_cb callbacks = {frame_started, frame_ended};
	static uint8_t frame[FRAME_SIZE];
	size_t len = sizeof(frame);
	uint32_t wait_ms;

	if (atomic_get(&is_on_air)) {
		return;
	}
	(void)k_mutex_lock(&lock, K_FOREVER);

	struct ioe_transfer *transfer =
		ioe_courier_next(&courier, frame, &len, &wait_ms, k_uptime_get_32());
	const uint16_t address = transfer != NULL ? transfer->to.address : BT_MESH_ADDR_UNASSIGNED;

	(void)k_mutex_unlock(&lock);
	if (transfer != NULL) {
		atomic_set(&is_on_air, 1);
		(void)k_work_reschedule(&stall, K_MSEC(STALL_MS));
		/* A frame that the stack refuses is as good as lost, and is sent again. */
		if (send_frame(address, frame, len, &callbacks) != 0) {
			frame_ended(0, NULL);
		} else {
			transfer->has_left = true;
		}
	} else if (wait_ms != UINT32_MAX) {
		(void)k_work_schedule(&sending, K_MSEC(wait_ms));
	}
}

int ioe_transfer_start(unsigned int lane, uint16_t address, struct ioe_bytes message)
{
	const struct ioe_fragment_origin to = {address, !BT_MESH_ADDR_IS_UNICAST(address)};

	if (address == BT_MESH_ADDR_UNASSIGNED || BT_MESH_ADDR_IS_VIRTUAL(address) ||
	    message.data == NULL) {
		return IOE_ERR_ARGUMENT;
	}
	if (message.len == 0 || message.len > MESSAGE_MAX) {
		return IOE_ERR_LENGTH;
	}
	if (!bt_mesh_is_provisioned() || bound_key() == BT_MESH_KEY_UNUSED) {
		return IOE_ERR_STATE;
	}
	(void)k_mutex_lock(&lock, K_FOREVER);
	lanes[lane].is_unreported = false;
	transfers[lane].is_under_way = false;

	const size_t used = ioe_courier_pack(&courier, outbox);
	int err = IOE_ERR_BUSY;

	if (used + message.len <= sizeof(outbox)) {
		memcpy(outbox + used, message.data, message.len);
		err = ioe_courier_start(&courier, lane, &pace, to, outbox + used, message.len);
	}
	/* The lane's last message may have left room. */
	(void)k_condvar_broadcast(&transfer_ended);
	(void)k_mutex_unlock(&lock);
	(void)k_work_reschedule(&sending, K_NO_WAIT);
	return err;
}

void ioe_transfers_open(void)
{
	courier.last_order = sys_rand32_get();
	is_open = true;
}

bool ioe_transfer_has_ended(unsigned int lane, int *result)
{
	(void)k_mutex_lock(&lock, K_FOREVER);

	const bool has_ended = lanes[lane].is_unreported;

	lanes[lane].is_unreported = false;
	*result = lanes[lane].result;
	(void)k_mutex_unlock(&lock);
	return has_ended;
}

int ioe_transfer_wait(unsigned int lane)
{
	(void)k_mutex_lock(&lock, K_FOREVER);
	while (transfers[lane].is_under_way) {
		(void)k_condvar_wait(&transfer_ended, &lock, K_FOREVER);
	}

	const int result = lanes[lane].result;

	(void)k_mutex_unlock(&lock);
	return result;
}

bool ioe_transfers_await_room(k_timeout_t timeout)
{
	bool has_room;

	(void)k_mutex_lock(&lock, K_FOREVER);
	do {
		has_room = ioe_courier_pack(&courier, outbox) + MESSAGE_MAX <= sizeof(outbox);
	} while (!has_room && !K_TIMEOUT_EQ(timeout, K_NO_WAIT) &&
		 k_condvar_wait(&transfer_ended, &lock, timeout) == 0);
	(void)k_mutex_unlock(&lock);
	return has_room;
}

uint16_t ioe_mesh_own_address(void)
{
	return model != NULL ? bt_mesh_model_elem(model)->rt->addr : BT_MESH_ADDR_UNASSIGNED;
}

static int take_frame(const struct bt_mesh_model *unused, struct bt_mesh_msg_ctx *context,
		      struct net_buf_simple *frame)
{
	const struct ioe_fragment_origin origin = {context->addr,
						   !BT_MESH_ADDR_IS_UNICAST(context->recv_dst)};
	struct ioe_fragment_status status = {0};

	/* The stack hands our own messages to groups back to us. */
	if (!is_open || origin.address == ioe_mesh_own_address()) {
		return 0;
	}
	(void)k_mutex_lock(&lock, K_FOREVER);
	if (ioe_courier_take_frame(&courier, &status, origin, frame->data, frame->len,
				   k_uptime_get_32()) == IOE_FRAGMENT_PENDING) {
		(void)k_work_reschedule(&sending, K_NO_WAIT);
	}
	(void)k_mutex_unlock(&lock);
	send_status(origin.address, &status);
	k_sem_give(&ioe_mesh_wake);
	return 0;
}

int ioe_transfer_receive(struct ioe_fragment_origin *origin, uint8_t message[MESSAGE_MAX],
			 size_t *len)
{
	struct ioe_fragment_status status;

	*len = MESSAGE_MAX;
	(void)k_mutex_lock(&lock, K_FOREVER);

	const int err = ioe_reassembler_take(&courier.reassembler, &status, origin, message, len,
					     k_uptime_get_32());

	(void)k_mutex_unlock(&lock);
	IOE_TRY(err);
	/* The stack expects its callers not to be preempted by its own threads. */
	k_sched_lock();
	send_status(origin->address, &status);
	k_sched_unlock();
	return 0;
}

uint32_t ioe_transfers_charge(struct ioe_fragment_origin origin, uint32_t ms)
{
	(void)k_mutex_lock(&lock, K_FOREVER);
	ioe_reassembler_charge(&courier.reassembler, origin, ms);

	const uint32_t load = ioe_reassembler_load(&courier.reassembler, origin);

	(void)k_mutex_unlock(&lock);
	return load;
}

void ioe_transfers_slow(uint16_t address)
{
	(void)k_mutex_lock(&lock, K_FOREVER);
	ioe_reassembler_slow(&courier.reassembler, address, k_uptime_get_32());
	(void)k_mutex_unlock(&lock);
}

static int attach(const struct bt_mesh_model *instance)
{
	/* An address counts once for this node and once for groups. */
	static struct ioe_fragment_source sources[2 * CONFIG_IOE_MESH_SOURCES];
	static struct ioe_fragment_slot slots[CONFIG_IOE_MESH_SLOTS];
	static uint8_t buffer[CONFIG_IOE_MESH_SLOTS * MESSAGE_MAX];
	static const struct ioe_reassembler_config config = {
		.sources = sources,
		.source_count = ARRAY_SIZE(sources),
		.slots = slots,
		.slot_count = ARRAY_SIZE(slots),
		.buffer = buffer,
		.message_max = MESSAGE_MAX,
		.timeout_ms = TIMEOUT_MS,
		.patience_ms = CONFIG_IOE_MESH_PATIENCE_MS,
	};

	BUILD_ASSERT(CONFIG_IOE_MESH_SOURCES > CONFIG_IOE_MESH_SLOTS,
		     "CONFIG_IOE_MESH_SOURCES must exceed CONFIG_IOE_MESH_SLOTS");
	if (model != NULL) {
		return IOE_ERR_EXISTS;
	}
	model = instance;
	courier = (struct ioe_courier){.transfers = transfers, .lanes = LANES, .ended = note_end};
	return ioe_reassembler_init(&courier.reassembler, &config, k_uptime_get_32());
}

/* When a node leaves its network, the stack drops our frame without a word. */
static void abandon_transfers(const struct bt_mesh_model *unused)
{
	end_all(IOE_ERR_STATE);
}

const struct bt_mesh_model_op ioe_mesh_opcodes[] = {
	{OPCODE, BT_MESH_LEN_MIN(IOE_FRAGMENT_HEADER_SIZE), take_frame},
	BT_MESH_MODEL_OP_END,
};

const struct bt_mesh_model_cb ioe_mesh_callbacks = {.init = attach, .reset = abandon_transfers};
