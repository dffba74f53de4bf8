/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_FLEET_APPLICATION_H_
#define IOE_NETSIM_FLEET_APPLICATION_H_

#include <ns3/application.h>

#include "messenger.h"
#include "processor.h"
#include "schemes/schemes.h"

namespace ioe
{

class FleetApplication;

/** What a node's readings are, and the processor's time for what it and its gateway do. */
struct Workload {
	size_t payloadSize = 0;
	/** By Exchange and step. Even steps are the node's, and odd ones its gateway's. */
	std::array<std::array<ns3::Time, Scheme::HANDSHAKE_STEPS>, EXCHANGE_NAMES.size()> costs;
	/** For a reading from a sender that the gateway has not accepted before. */
	ns3::Time firstCheckCost;
	/** More for each revoked member that a gateway knows of. */
	ns3::Time costPerRevoked;

	const ns3::Time &CostOf(Exchange exchange, uint8_t step) const
	{
		return costs[static_cast<size_t>(exchange)][step];
	}
};

/** What every node of one run has in common. */
struct Deployment {
	std::unique_ptr<Fleet> fleet;
	SchemePointer scheme;
	/** Otherwise nodes have no keys, and no life cycle. */
	bool isSecured = true;
	bool hasHandshake = false;
	/** One for each kind of node. */
	std::vector<Workload> workloads;
	/** By node. */
	std::vector<size_t> kinds;
	/** By node. */
	std::vector<FleetApplication *> applications;

	const Workload &WorkloadOf(NodeNumber node) const
	{
		return workloads[kinds[node]];
	}
};

/**
 * A node of the fleet. By itself it only carries its device's upkeep, as a relay does. One that
 * sleeps stays awake for what its gateway sends because of a reading, as if the confirmation had
 * said that more was coming.
 */
class FleetApplication : public ns3::Application
{
public:
	static ns3::TypeId GetTypeId();

	void Attach(Deployment *deployment, NodeNumber gateway, bool sleeps,
		    const ns3::Ptr<Link> &link, const ns3::Ptr<Processor> &processor);
	/** From now on its node begins nothing by itself. */
	void WindDown();
	void Die();
	virtual bool IsIdle() const;

protected:
	void StartApplication() override;
	/** Gives its device the keys that it has before the run. */
	virtual void Provision();
	/** Any message but upkeep. */
	virtual void Receive(const Message &message);
	virtual void Halt();
	/** That of the application's own exchange, or IDLE. */
	virtual Cause GetCause() const;
	/** Whether it waits for its gateway in that exchange. */
	virtual bool IsAwaiting() const;
	/** The node has nothing more to send by itself. */
	virtual void OnUpkeepSent();
	/** Call it when those two have changed. */
	void UpdateRadio();

	/** Gives the processor a job, and the messenger its turn afterwards. */
	void Compute(Cause cause, std::function<ns3::Time()> cost, Action done);
	Label Begin(Exchange exchange);
	void Send(NodeNumber destination, const Message &message, Messenger::Ending ending);
	NodeNumber GetNumber() const;
	bool IsSendingUpkeep() const;

	Deployment *m_deployment = nullptr;
	NodeNumber m_gateway = 0;
	/** Null unless the deployment is secured. */
	Device *m_device = nullptr;
	ns3::Ptr<Processor> m_processor;
	ns3::Ptr<Messenger> m_messenger;
	bool m_isDead = false;

	ns3::TracedCallback<const Label &> m_beganTrace;
	ns3::TracedCallback<const Message &> m_sentTrace;
	ns3::TracedCallback<const Label &, Outcome> m_endedTrace;
	ns3::TracedCallback<const Label &> m_preparedTrace;

private:
	bool Post(uint32_t lane, NodeNumber destination, const Bytes &bytes);
	void Dispatch(uint32_t lane, NodeNumber destination, const Message &message);
	void TakeUpkeep(const Message &message);
	void Conclude(const Message &message, int result);
	void AwaitUpkeep();
	void EndWait();

	ns3::Time m_upkeepPatience;
	ns3::TracedCallback<Cause> m_causeTrace;

	bool m_sleeps = false;
	bool m_isWindingDown = false;
	uint32_t m_begun = 0;
	/** The destination and the type of each letter that has not yet ended. */
	std::multiset<std::pair<NodeNumber, uint8_t>> m_letters;
	/** The exchanges of upkeep that it has begun, and to which it has had no answer. */
	std::map<Exchange, Label> m_asked;
	bool m_awaitsUpkeep = false;
	/** A question keeps its lane until the answer, so that the node does not ask over it. */
	bool m_holdsLane = false;
	Alarm m_upkeepWait;
	Cause m_cause = Cause::IDLE;
	Alarm m_lingering;
};

} // namespace ioe

#endif /* IOE_NETSIM_FLEET_APPLICATION_H_ */
