/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_LOWPAN_MAC_H_
#define IOE_NETSIM_LOWPAN_MAC_H_

#include <list>
#include <memory>
#include <optional>

#include <ns3/random-variable-stream.h>

#include "../alarm.h"
#include "../capture.h"
#include "lowpan-channel.h"
#include "lowpan-frame.h"

namespace ioe
{

/**
 * An 802.15.4 radio with unslotted CSMA, acknowledgements, and two ways to sleep. Sensors poll, as
 * Thread's sleepy end devices do. Relays take samples, as in coordinated sampled listening: a
 * sender waits for that moment, and knows it at no cost.
 */
class LowpanMac : public ns3::Object
{
public:
	enum class Listening {
		ALWAYS,
		/** For a moment in each WakeInterval, at times that its neighbours know. */
		IN_SAMPLES,
		/** Only when its parent has answered a poll with word of a frame. */
		AFTER_POLLS,
	};
	/** What the radios share. */
	struct Medium {
		ns3::Ptr<Air> air;
		std::shared_ptr<Capture> capture;
		LowpanChannel channel;
		std::vector<LowpanMac *> radios;
	};
	/** Payloads for one neighbour. If one of them fails, the rest are given up. */
	struct Job {
		NodeNumber to;
		std::vector<Bytes> payloads;
		/** Once the neighbour has them all. */
		Action arrive;
		/** Once they are sent, given up, or left to wait for a neighbour that sleeps. */
		Action done;
	};

	static ns3::TypeId GetTypeId();

	/** In the order of the nodes. It takes two streams. */
	void Attach(std::shared_ptr<Medium> medium, Listening listening,
		    std::function<NodeNumber()> getParent, int64_t stream);

	void Send(Job job);
	/** As Send, but it is dropped if too many wait for that neighbour. */
	void Forward(Job job);
	/** One that listens AFTER_POLLS polls only while it expects a frame. */
	void Expect(bool isExpecting);
	void Stop();

	size_t GetPayloadRoom() const;
	bool DoRelaysSleep() const;
	/** Of its time asleep. The samples make no events, since a year has millions of them. */
	double GetSamplingShare() const;

private:
	struct Entry {
		Job job;
		bool isPoll = false;
		ns3::Time queued;
		size_t sent = 0;
		/** These three are of the payload that is next. */
		uint32_t counter = 0;
		uint32_t failures = 0;
		bool hasArrived = false;
	};
	struct Queue {
		std::list<Entry> entries;
		ns3::Time polled;
	};
	/** One frame and its acknowledgement, which fade alike. */
	struct Attempt {
		NodeNumber to;
		lowpan::MacHeader header;
		size_t size = 0;
		LowpanChannel::Signal signal;
		double marginDb = 0;
		bool isMoreHeld = false;
	};

	void Enqueue(Job job, bool isPoll);
	/** Drops what a sleeper has long not polled for. Null if nothing waits for it then. */
	Queue *Prune(NodeNumber neighbour);
	void ServeNext();
	void BackOff(uint32_t backOffs);
	void Assess(uint32_t backOffs);
	void Transmit();
	void AwaitAck();
	void EndAttempt(bool isAcknowledged);
	void Rest(const ns3::Time &pause);
	Entry &GetCurrent();

	bool Receives(const LowpanChannel::Signal &signal, double marginDb);
	void Acknowledge(LowpanMac &sender);

	void PlanPoll(const ns3::Time &delay);
	ns3::Time GetTimeIntoInterval(const ns3::Time &at) const;
	bool IsAwakeAt(const ns3::Time &at) const;
	/** Until a neighbour should begin to send to it. None if that depends on a poll. */
	std::optional<ns3::Time> GetWait(NodeNumber sender) const;
	void StayAwake(const ns3::Time &duration);
	void Switch(bool &flag, bool isOn);
	void UpdateRadio();

	bool m_isSecured = false;
	uint32_t m_retries = 0;
	uint32_t m_buffers = 0;
	ns3::Time m_wakeInterval;
	ns3::Time m_pollInterval;
	ns3::TracedCallback<int> m_radioTrace;
	ns3::TracedCallback<> m_packetTrace;
	ns3::TracedCallback<> m_collisionTrace;
	ns3::TracedCallback<> m_overflowTrace;

	std::shared_ptr<Medium> m_medium;
	NodeNumber m_number = 0;
	Listening m_listening = Listening::ALWAYS;
	std::function<NodeNumber()> m_getParent;
	ns3::Ptr<ns3::UniformRandomVariable> m_backOffs;
	ns3::Ptr<ns3::UniformRandomVariable> m_errors;
	ns3::Time m_phase;

	std::map<NodeNumber, Queue> m_queues;
	uint32_t m_counter = 0;
	/** From the first back-off to the end of the pause after the frame. */
	bool m_isServing = false;
	Attempt m_attempt{};
	Alarm m_step;
	Alarm m_acknowledging;

	bool m_isDead = false;
	bool m_isTransmitting = false;
	/** For a clear channel, or for an acknowledgement. */
	bool m_isSensing = false;
	int m_radioState = -1;
	ns3::Time m_radioSince;
	ns3::Time m_awakeUntil;
	Alarm m_dozing;

	bool m_isExpecting = false;
	NodeNumber m_polled = 0;
	Alarm m_polling;
};

} // namespace ioe

#endif /* IOE_NETSIM_LOWPAN_MAC_H_ */
