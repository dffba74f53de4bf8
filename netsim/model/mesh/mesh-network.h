/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_MESH_NETWORK_H_
#define IOE_NETSIM_MESH_NETWORK_H_

#include <deque>

#include <ns3/random-variable-stream.h>

#include "ble-phy.h"

namespace ioe
{

/**
 * Mesh's advertising bearer and network layer: it repeats each PDU, drops those in its cache, and
 * floods. As with Zephyr's one extended advertising set, the node's own PDUs go before those that
 * it relays, and one at a time.
 *
 * The mesh's timings are those of Zephyr 4.3's source and defaults, but for StartDelay, which was
 * measured in Renode.
 */
class MeshNetwork : public ns3::Object
{
public:
	/** Gets each new PDU, and returns true if it ends here. */
	using Taker = std::function<bool(const MeshPdu &, double rssiDbm)>;

	static ns3::TypeId GetTypeId();

	void Attach(NodeNumber self, const ns3::Ptr<BlePhy> &phy, Taker take);
	int64_t AssignStreams(int64_t stream);

	/** With this node's address, TTL and next sequence number. */
	MeshPdu NewPdu(MeshPdu::Kind kind, NodeNumber destination);
	/** Gives one of this node's own, which has waited, the next sequence number. */
	void Renumber(MeshPdu &pdu);
	/** False, and no call, if it has no buffer. */
	bool Send(const MeshPdu &pdu, Action started = nullptr, Action ended = nullptr);
	/** As between a Friend and a Low Power node. */
	bool SendOnce(const MeshPdu &pdu, Action ended = nullptr);
	uint32_t GetTtl() const;

private:
	struct Entry {
		MeshPdu pdu;
		uint32_t events;
		Action started;
		Action ended;
	};

	bool IsNew(const MeshPdu &pdu) const;
	void Receive(const MeshPdu &pdu, double rssiDbm);
	bool Enqueue(Entry entry);
	void StartNext();
	void Advertise();

	bool m_isRelay = false;
	uint32_t m_ttl = 0;
	uint32_t m_cacheSize = 0;
	uint32_t m_transmissions = 0;
	uint32_t m_relayTransmissions = 0;
	uint32_t m_buffers = 0;
	uint32_t m_relayBuffers = 0;
	ns3::Time m_interval;
	ns3::Time m_startDelay;
	ns3::TracedCallback<> m_overflowTrace;

	NodeNumber m_self = 0;
	ns3::Ptr<BlePhy> m_phy;
	Taker m_take;
	ns3::Ptr<ns3::UniformRandomVariable> m_random =
		ns3::CreateObject<ns3::UniformRandomVariable>();
	uint32_t m_sequence = 0;
	std::vector<uint64_t> m_cache;
	size_t m_cacheNext = 0;
	std::deque<Entry> m_own;
	std::deque<Entry> m_relayed;
	Entry m_current{};
};

} // namespace ioe

#endif /* IOE_NETSIM_MESH_NETWORK_H_ */
