/* SPDX-License-Identifier: Apache-2.0 */

#include "mesh-friendship.h"

using namespace ns3;

namespace ioe
{

NS_OBJECT_ENSURE_REGISTERED(MeshFriendship);

TypeId MeshFriendship::GetTypeId()
{
	using Self = MeshFriendship;
	static const TypeId id =
		TypeBuilder<Self>("MeshFriendship")
			.Attribute("PollInterval", "When idle", Seconds(30), &Self::m_pollInterval)
			.Attribute("FastPollInterval", "While it expects a frame", Seconds(1),
				   &Self::m_fastPollInterval)
			.Attribute("ReceiveDelay", "From a poll to its answer", MilliSeconds(100),
				   &Self::m_receiveDelay)
			.Attribute("ReceiveWindow", "The longest wait after that",
				   MilliSeconds(255), &Self::m_receiveWindow)
			.Attribute("ScanLatency", "How early it listens", MilliSeconds(15),
				   &Self::m_scanLatency)
			.Attribute("QueueSize", "PDUs that the Friend keeps", 16U,
				   &Self::m_queueSize)
			.Attribute("Attempts", "Of one poll", 6U, &Self::m_attempts)
			.Build();

	return id;
}

void MeshFriendship::Establish(const Ptr<MeshNetwork> &friendNetwork, NodeNumber friendNode,
			       const Ptr<MeshNetwork> &sleeperNetwork,
			       const Ptr<BlePhy> &sleeperPhy, NodeNumber sleeper, double phase)
{
	m_friendNetwork = friendNetwork;
	m_friend = friendNode;
	m_sleeperNetwork = sleeperNetwork;
	m_sleeperPhy = sleeperPhy;
	m_sleeper = sleeper;
	m_sleeperPhy->SetScanning(false);
	m_alarm.Set(m_pollInterval * phase, [this] { Poll(); });
}

void MeshFriendship::Store(const MeshPdu &pdu)
{
	// A later acknowledgement of one message takes the place of the earlier.
	const auto isOutdated = [&](const MeshPdu &each) {
		return pdu.kind == MeshPdu::ACKNOWLEDGEMENT && each.kind == pdu.kind &&
		       each.seqAuth == pdu.seqAuth;
	};

	m_queue.erase(std::remove_if(m_queue.begin(), m_queue.end(), isOutdated), m_queue.end());
	if (m_queue.size() == m_queueSize) {
		m_queue.pop_front();
	}
	m_queue.push_back(pdu);
}

void MeshFriendship::AnswerPoll(const MeshPdu &poll)
{
	// The same toggle again says that the last answer was lost.
	const bool isRepeat = m_lastAnswer && poll.toggle == m_answeredToggle;

	m_answeredToggle = poll.toggle;
	Simulator::Schedule(m_receiveDelay, [this, isRepeat] {
		if (!isRepeat && m_queue.empty()) {
			m_lastAnswer = m_friendNetwork->NewPdu(MeshPdu::UPDATE, m_sleeper);
		} else if (!isRepeat) {
			m_lastAnswer = m_queue.front();
			m_queue.pop_front();
		}
		m_lastAnswer->onlyFor = m_sleeper;
		m_friendNetwork->Send(*m_lastAnswer);
	});
}

void MeshFriendship::Poll()
{
	m_isPollDue = m_attempt > 0;
	if (m_attempt == 0) {
		m_alarm.Cancel();
		SendPoll();
	}
}

void MeshFriendship::SendPoll()
{
	if (m_isStopped) {
		return;
	}

	MeshPdu poll = m_sleeperNetwork->NewPdu(MeshPdu::POLL, m_friend);
	const auto listenLater = [this] {
		m_alarm.Set(m_receiveDelay - m_scanLatency, [this] { Listen(); });
	};

	poll.onlyFor = m_sleeper;
	poll.toggle = m_toggle;
	m_attempt++;
	if (!m_sleeperNetwork->Send(poll, nullptr, listenLater)) {
		Rest();
	}
}

void MeshFriendship::Listen()
{
	m_isListening = true;
	m_sleeperPhy->SetScanning(true);
	m_alarm.Set(m_scanLatency + m_receiveWindow, [this] {
		m_isListening = false;
		m_sleeperPhy->SetScanning(false);
		if (m_attempt < m_attempts) {
			m_alarm.Set(m_receiveDelay, [this] { SendPoll(); });
		} else {
			Rest();
		}
	});
}

bool MeshFriendship::TakeAnswer(const MeshPdu &pdu)
{
	if (!m_isListening || pdu.onlyFor != m_sleeper) {
		return false;
	}
	m_isListening = false;
	m_sleeperPhy->SetScanning(false);
	m_toggle = !m_toggle;
	Rest();
	if (pdu.kind != MeshPdu::UPDATE || m_isPollDue) {
		Poll();
	}
	return true;
}

void MeshFriendship::Rest()
{
	m_attempt = 0;
	m_alarm.Set(m_isExpecting ? Min(m_fastPollInterval, m_pollInterval) : m_pollInterval,
		    [this] { Poll(); });
}

void MeshFriendship::Expect(bool isExpecting)
{
	if (std::exchange(m_isExpecting, isExpecting) != isExpecting && m_attempt == 0) {
		Rest();
	}
}

void MeshFriendship::Stop()
{
	m_isStopped = true;
}

} // namespace ioe
