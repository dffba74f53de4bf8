/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_MESH_LOW_POWER_H_
#define IOE_NETSIM_MESH_LOW_POWER_H_

#include "mesh-network.h"

namespace ioe
{

/**
 * A Low Power node: it polls its Friend, and looks for another when that one stops answering. It
 * takes the first offer, and hears no broadcast. Each segment takes a poll and an answer, and a
 * fragment that is not whole in time is dropped.
 */
class MeshLowPower : public ns3::Object
{
public:
	static ns3::TypeId GetTypeId();

	/** `phase`, from 0 to 1, places the first poll in the interval. */
	void Attach(const ns3::Ptr<MeshNetwork> &network, const ns3::Ptr<BlePhy> &phy,
		    NodeNumber firstFriend, double phase);
	/** How long its Friend is to wait for a poll. */
	ns3::Time GetPollTimeout() const;

	/** At once, if it has a Friend and no poll is under way. */
	void Poll();
	void Expect(bool isExpecting);
	/** True for what its Friend has kept for it. */
	bool Take(const MeshPdu &pdu);
	void Stop();

private:
	enum State {
		RESTING,
		POLLING,
		SEEKING,
	};

	void SendPoll();
	void SendRequest();
	void SeekLater();
	/** Sends it, listens for `window` from `delay` after that, and else calls `missed`. */
	bool Ask(MeshPdu pdu, int64_t delayMs, int64_t windowMs, void (MeshLowPower::*missed)());
	void MissPoll();
	void Rest();

	ns3::Time m_pollInterval;
	ns3::Time m_fastPollInterval;
	ns3::Time m_seekInterval;
	uint32_t m_attempts = 0;

	ns3::Ptr<MeshNetwork> m_network;
	ns3::Ptr<BlePhy> m_phy;
	State m_state = RESTING;
	/** The one that it polls, and the last that has answered. */
	NodeNumber m_friend = 0;
	NodeNumber m_lastFriend = 0;
	ns3::Time m_idlePollAt;
	uint32_t m_attempt = 0;
	bool m_toggle = false;
	bool m_isExpecting = false;
	bool m_isStopped = false;
	Alarm m_alarm;
};

} // namespace ioe

#endif /* IOE_NETSIM_MESH_LOW_POWER_H_ */
