/* SPDX-License-Identifier: Apache-2.0 */

/* What Renode's CoSimulatedPeripheral expects of a library. renode/engine.repl loads it. */

#include "model.h"

namespace
{

enum action : int32_t {
	TICK = 1,
	READ_RESULT = 3,
	RESET = 4,
	INTERRUPT = 6,
	DISCONNECT = 7,
	ERROR = 8,
	OK = 9,
	READ_WORD = 23,
	WRITE_WORD = 27,
};

#pragma pack(push, 2)
struct message {
	int32_t action;
	uint64_t address, data;
	int32_t peripheral;
};
#pragma pack(pop)

using callback = void (*)(const message *);

/* The first answers the processor's accesses. */
callback answer, announce;
engine_model *model;
bool announced_level;

void send(callback to, message sent)
{
	to(&sent);
}

void announce_interrupt()
{
	if (engine_model_interrupts(model) != announced_level) {
		announced_level = !announced_level;
		send(announce, {INTERRUPT, 0, announced_level, -1});
	}
}

} // namespace

extern "C" {

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): Renode's names. */
void renode_external_attach__ActionIntPtr__HandleMainMessage(callback function)
{
	answer = function;
}

void renode_external_attach__ActionIntPtr__HandleSenderMessage(callback function)
{
	announce = function;
}

void renode_external_attach__ActionIntPtr__Receive(callback)
{
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

void initialize_native()
{
	model = engine_model_create();
}

void reset_peripheral()
{
	engine_model_reset(model);
}

void handle_request(const message *request)
{
	const auto address = static_cast<uint32_t>(request->address);
	message reply = {OK, request->address, 0, request->peripheral};
	callback to = answer;

	switch (request->action) {
	case READ_WORD:
		reply.action = READ_RESULT;
		reply.data = engine_model_read(model, address);
		break;
	case WRITE_WORD:
		engine_model_write(model, address, static_cast<uint32_t>(request->data));
		break;
	case TICK:
		engine_model_run(model, request->data);
		reply.action = TICK;
		to = announce;
		break;
	case DISCONNECT:
		to = announce;
		break;
	case RESET:
		reset_peripheral();
		announce_interrupt();
		return;
	default:
		reply.action = ERROR;
	}
	announce_interrupt();
	send(to, reply);
}
}
