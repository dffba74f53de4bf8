/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_MESH_FRIENDSHIP_H_
#define IOE_NETSIM_MESH_FRIENDSHIP_H_

#include <optional>

#include "mesh-network.h"

namespace ioe
{

/** An established friendship: the Friend's queue, and the Low Power node's polls for it. */
class MeshFriendship : public ns3::Object
{
public:
	static ns3::TypeId GetTypeId();

	/** `phase`, from 0 to 1, places the first poll in the interval. */
	void Establish(const ns3::Ptr<MeshNetwork> &friendNetwork, NodeNumber friendNode,
		       const ns3::Ptr<MeshNetwork> &sleeperNetwork,
		       const ns3::Ptr<BlePhy> &sleeperPhy, NodeNumber sleeper, double phase);

	/** At the Friend. The oldest PDUs give way. */
	void Store(const MeshPdu &pdu);
	void AnswerPoll(const MeshPdu &poll);

	/** At the Low Power node. */
	void Poll();
	void Expect(bool isExpecting);
	/** False unless it was waiting for one. */
	bool TakeAnswer(const MeshPdu &pdu);
	void Stop();

private:
	void SendPoll();
	void Listen();
	void Rest();

	ns3::Time m_pollInterval;
	ns3::Time m_fastPollInterval;
	ns3::Time m_receiveDelay;
	ns3::Time m_receiveWindow;
	ns3::Time m_scanLatency;
	uint32_t m_queueSize = 0;
	uint32_t m_attempts = 0;

	ns3::Ptr<MeshNetwork> m_friendNetwork;
	NodeNumber m_friend = 0;
	std::deque<MeshPdu> m_queue;
	std::optional<MeshPdu> m_lastAnswer;
	bool m_answeredToggle = false;

	ns3::Ptr<MeshNetwork> m_sleeperNetwork;
	ns3::Ptr<BlePhy> m_sleeperPhy;
	NodeNumber m_sleeper = 0;
	bool m_toggle = false;
	bool m_isExpecting = false;
	bool m_isListening = false;
	bool m_isPollDue = false;
	bool m_isStopped = false;
	/** Of the poll that is under way, or 0. */
	uint32_t m_attempt = 0;
	Alarm m_alarm;
};

} // namespace ioe

#endif /* IOE_NETSIM_MESH_FRIENDSHIP_H_ */
