/* SPDX-License-Identifier: Apache-2.0 */

#include "messenger.h"

#include <algorithm>
#include <set>

using namespace ns3;

namespace ioe
{

NS_OBJECT_ENSURE_REGISTERED(Messenger);

namespace
{

constexpr size_t LONGEST_MESSAGE = size_t{IOE_FRAGMENTS_MAX} * IOE_FRAGMENTS_MAX;

uint32_t Clock()
{
	return static_cast<uint32_t>(Simulator::Now().GetMilliSeconds());
}

} // namespace

TypeId Messenger::GetTypeId()
{
	using Self = Messenger;
	static const TypeId id =
		TypeBuilder<Self>("Messenger")
			.Attribute("Retry", "CONFIG_IOE_MESH_RETRY_MS", Seconds(4), &Self::m_retry)
			.Attribute("Retries", "CONFIG_IOE_MESH_RETRIES", 7U, &Self::m_retries)
			.Attribute("Rounds", "CONFIG_IOE_MESH_GROUP_ROUNDS", 2U, &Self::m_rounds)
			.Attribute("Slots", "CONFIG_IOE_MESH_SLOTS", 3U, &Self::m_slotCount)
			.Attribute("Transfers", "Messages leaving at once", 4U,
				   &Self::m_transfersAtOnce)
			.Build();

	return id;
}

void Messenger::Attach(const Ptr<Link> &link, std::function<bool()> hasRoom,
		       std::function<void(const Message &)> receive)
{
	m_link = link;
	m_hasRoom = std::move(hasRoom);
	m_receive = std::move(receive);
	m_link->SetReceiver([this](NodeNumber source, bool isToAll, const Message &frame) {
		TakeFrame(source, isToAll, frame);
	});
	m_lanes.resize(m_transfersAtOnce);
	m_courier.transfers = m_lanes.data();
	m_courier.lanes = m_lanes.size();
	m_courier.ended = [](void *self, size_t lane, int result) {
		static_cast<Messenger *>(self)->End(lane, result);
	};
	m_courier.context = this;
	m_slots.resize(m_slotCount);
	m_sources.resize(32 + 2 * m_slots.size());
	// Left uninitialised, so that only the pages which messages reach take memory.
	m_buffer.reset(new uint8_t[m_slots.size() * LONGEST_MESSAGE]);

	const auto timeout = static_cast<uint32_t>(m_retry.GetMilliSeconds()) * (m_retries + 1);
	// No simulated node floods, so none need give up its slot.
	const ioe_reassembler_config config = {
		m_sources.data(), m_sources.size(), m_slots.data(), m_slots.size(),
		m_buffer.get(),   LONGEST_MESSAGE,  timeout,        600000};

	NS_ABORT_IF(ioe_reassembler_init(&m_courier.reassembler, &config, Clock()) != 0);
}

void Messenger::Send(NodeNumber destination, Message message, Ending ending)
{
	message.label.transfer = ++m_started;
	m_transfers.push_back({destination, std::move(message), std::move(ending), {}});
	Wake();
}

/** The first transfer to each address gets a lane, while there is one. */
void Messenger::FillLanes()
{
	std::set<NodeNumber> addresses;

	for (Transfer &transfer : m_transfers) {
		const NodeNumber to = transfer.destination;
		const Bytes &bytes = transfer.message.bytes;
		const auto lane = std::find_if(m_lanes.begin(), m_lanes.end(),
					       [](const auto &each) { return !each.is_under_way; });

		if (lane == m_lanes.end()) {
			return;
		}
		if (!addresses.insert(to).second || transfer.lane) {
			continue;
		}

		const ioe_fragment_pace pace = {
			m_link->GetFrameSize(bytes.size()),
			static_cast<uint16_t>(m_link->GetGap(to).GetMilliSeconds()),
			static_cast<uint16_t>(m_retry.GetMilliSeconds()),
			static_cast<uint8_t>(m_retries), static_cast<uint8_t>(m_rounds)};

		transfer.lane = lane - m_lanes.begin();
		NS_ABORT_MSG_IF(ioe_courier_start(&m_courier, *transfer.lane, &pace,
						  {to, to == ALL_NODES}, bytes.data(),
						  bytes.size()) != 0,
				"a message of " << bytes.size() << " bytes needs over "
						<< IOE_FRAGMENTS_MAX << " of the link's frames");
	}
}

std::list<Messenger::Transfer>::iterator Messenger::InLane(size_t lane)
{
	return std::find_if(m_transfers.begin(), m_transfers.end(),
			    [=](const Transfer &each) { return each.lane == lane; });
}

void Messenger::End(size_t lane, int result)
{
	const auto transfer = InLane(lane);

	m_endings.emplace_back(
		[ending = std::move(transfer->ending), result] { ending(result == 0); });
	m_transfers.erase(transfer);
}

void Messenger::Wake()
{
	m_sending.Set(Time(0), [this] { SendNextFrame(); });
}

/** One frame is with the link at a time. */
void Messenger::SendNextFrame()
{
	Bytes frame(IOE_FRAGMENT_HEADER_SIZE + IOE_FRAGMENTS_MAX);
	size_t size = frame.size();
	uint32_t wait = 0;

	UpdateExpectation();
	if (m_isOnAir) {
		return;
	}
	FillLanes();
	if (ioe_transfer *due = ioe_courier_next(&m_courier, frame.data(), &size, &wait, Clock())) {
		frame.resize(size);
		due->has_left = m_isOnAir = true;
		m_link->Send(due->to.address, {InLane(due - m_lanes.data())->message.label, frame},
			     [this] {
				     m_isOnAir = false;
				     Wake();
			     });
	} else if (wait != UINT32_MAX) {
		m_sending.Set(MilliSeconds(wait), [this] { SendNextFrame(); });
	}
	for (const Action &ending : std::exchange(m_endings, {})) {
		ending();
	}
}

void Messenger::SendStatus(NodeNumber destination, const ioe_fragment_status &status)
{
	if (status.len > 0) {
		m_link->Send(destination, {{}, Bytes(status.bytes, status.bytes + status.len)},
			     nullptr);
	}
}

void Messenger::TakeFrame(NodeNumber source, bool isToAll, const Message &frame)
{
	const Bytes &bytes = frame.bytes;
	ioe_fragment_status status = {};
	const int error = ioe_courier_take_frame(&m_courier, &status, {source, isToAll},
						 bytes.data(), bytes.size(), Clock());

	if (error == IOE_FRAGMENT_PENDING) {
		Wake();
	}
	if (error == 0) {
		Label &label = m_labels[{source, isToAll}];

		ExpectMessage();
		label = frame.label.transfer >= label.transfer ? frame.label : label;
		SendStatus(source, status);
		TakeWholeMessages();
	}
	UpdateExpectation();
}

void Messenger::TakeWholeMessages()
{
	static Bytes whole(LONGEST_MESSAGE);

	while (m_hasRoom()) {
		ioe_fragment_status status = {};
		ioe_fragment_origin origin = {};
		size_t size = whole.size();

		if (ioe_reassembler_take(&m_courier.reassembler, &status, &origin, whole.data(),
					 &size, Clock()) != 0) {
			return;
		}

		const Label &label = m_labels[{origin.address, origin.to_group}];

		m_receiving.Cancel();
		// A reassembler that has forgotten the sender takes a repeat for a new message.
		if (std::exchange(m_taken[{origin.address, origin.to_group}], label.transfer) !=
		    label.transfer) {
			m_receive({label, Bytes(whole.data(), whole.data() + size)});
		}
		SendStatus(origin.address, status);
	}
}

void Messenger::AwaitAnswer(bool isAwaiting)
{
	m_isAwaiting = isAwaiting;
	UpdateExpectation();
}

void Messenger::ExpectMessage()
{
	// Long enough for the sender to ask again.
	m_receiving.Set(2 * m_retry, [this] { UpdateExpectation(); });
}

void Messenger::UpdateExpectation()
{
	m_link->Expect(m_isAwaiting || !IsIdle());
}

bool Messenger::IsReceiving() const
{
	return m_receiving.IsSet();
}

bool Messenger::IsIdle() const
{
	return m_transfers.empty() && !IsReceiving();
}

bool Messenger::CanBroadcast() const
{
	return m_link->CanBroadcast();
}

void Messenger::Stop()
{
	m_link->SetReceiver([](NodeNumber, bool, const Message &) {});
	m_link->Stop();
	ioe_courier_end_all(&m_courier, IOE_ERR_STATE);
	m_endings.clear();
	m_transfers.clear();
	m_sending.Cancel();
	m_receiving.Cancel();
}

} // namespace ioe
