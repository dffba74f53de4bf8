/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_MESSENGER_H_
#define IOE_NETSIM_MESSENGER_H_

#include <list>
#include <map>
#include <memory>
#include <optional>

#include <ioe/fragment.h>

#include "link.h"

extern "C" {
#include "transport/courier.h"
}

namespace ioe
{

/** Carries whole messages on a Link, with the courier that the firmware's Mesh link uses. */
class Messenger : public ns3::Object
{
public:
	using Ending = std::function<void(bool isConfirmed)>;

	static ns3::TypeId GetTypeId();

	/** A whole message waits in its slot, unconfirmed, until there is room. */
	void Attach(const ns3::Ptr<Link> &link, std::function<bool()> hasRoom,
		    std::function<void(const Message &)> receive);
	void Send(NodeNumber destination, Message message, Ending ending);
	/** Call it when there may be room again. */
	void TakeWholeMessages();
	void AwaitAnswer(bool isAwaiting);
	/** Stays awake as if a message had begun to arrive. */
	void ExpectMessage();
	/** Whether a message has begun to arrive, and its sender has not been silent for long. */
	bool IsReceiving() const;
	bool IsIdle() const;
	bool CanBroadcast() const;
	void Stop();

private:
	struct Transfer {
		NodeNumber destination;
		Message message;
		Ending ending;
		/** Once it has a lane of the courier's. */
		std::optional<size_t> lane;
	};

	void FillLanes();
	void End(size_t lane, int result);
	std::list<Transfer>::iterator InLane(size_t lane);
	void SendNextFrame();
	void Wake();
	void TakeFrame(NodeNumber source, bool isToAll, const Message &frame);
	void SendStatus(NodeNumber destination, const ioe_fragment_status &status);
	void UpdateExpectation();

	ns3::Time m_retry;
	uint32_t m_retries = 0;
	uint32_t m_rounds = 0;
	uint32_t m_slotCount = 0;
	uint32_t m_transfersAtOnce = 0;

	ns3::Ptr<Link> m_link;
	std::function<bool()> m_hasRoom;
	std::function<void(const Message &)> m_receive;

	std::list<Transfer> m_transfers;
	uint32_t m_started = 0;
	bool m_isOnAir = false;
	bool m_isAwaiting = false;
	Alarm m_sending;
	Alarm m_receiving;

	ioe_courier m_courier{};
	std::vector<ioe_transfer> m_lanes;
	/** Whose transfers the courier has just ended. */
	std::vector<Action> m_endings;
	std::vector<ioe_fragment_source> m_sources;
	std::vector<ioe_fragment_slot> m_slots;
	std::unique_ptr<uint8_t[]> m_buffer;
	std::map<std::pair<NodeNumber, bool>, Label> m_labels;
	std::map<std::pair<NodeNumber, bool>, uint32_t> m_taken;
};

} // namespace ioe

#endif /* IOE_NETSIM_MESSENGER_H_ */
