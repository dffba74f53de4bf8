/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_MESH_FRIEND_H_
#define IOE_NETSIM_MESH_FRIEND_H_

#include <list>
#include <unordered_map>

#include "mesh-network.h"

namespace ioe
{

/**
 * A Friend: it keeps a queue for each of its Low Power nodes, and answers their polls. Any relay or
 * gateway is one, for any number of them. A new Friend tells the old one once.
 */
class MeshFriend : public ns3::Object
{
public:
	/** From a poll to its answer, and the longest wait after that. */
	static constexpr int64_t RECEIVE_DELAY_MS = 100;
	static constexpr int64_t RECEIVE_WINDOW_MS = 255;

	static ns3::TypeId GetTypeId();

	void Attach(const ns3::Ptr<MeshNetwork> &network);
	/** As if they had met before the run. */
	void Befriend(NodeNumber sleeper, const ns3::Time &pollTimeout);
	bool IsFriendOf(NodeNumber node) const;

	/** The oldest messages give way, whole, as soon as another begins to arrive. */
	void MakeRoom(NodeNumber sleeper, size_t pdus);
	/** One message's PDUs. */
	void Store(const std::vector<MeshPdu> &pdus);

	void TakePoll(const MeshPdu &poll);
	void TakeRequest(const MeshPdu &request, double rssiDbm);
	void TakeClear(const MeshPdu &clear);

private:
	struct Friendship {
		/** False from the offer until the first poll. */
		bool isEstablished = false;
		NodeNumber previousFriend = ALL_NODES;
		ns3::Time pollTimeout;
		ns3::Time expiry;
		std::list<MeshPdu> queue;
		std::optional<MeshPdu> lastAnswer;
		bool toggle = false;
		Alarm answering;
	};

	void Answer(Friendship &friendship);
	void Forget(NodeNumber sleeper);

	uint32_t m_queueSize = 0;

	ns3::Ptr<MeshNetwork> m_network;
	std::unordered_map<NodeNumber, Friendship> m_friendships;
};

} // namespace ioe

#endif /* IOE_NETSIM_MESH_FRIEND_H_ */
