/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_NODE_ENERGY_MODEL_H_
#define IOE_NETSIM_NODE_ENERGY_MODEL_H_

#include <array>

#include <ns3/device-energy-model.h>
#include <ns3/energy-source.h>

#include "message.h"
#include "type-builder.h"

namespace ioe
{

/**
 * What a chip draws for its radio and its processor. The two currents add. All energy but sleep has
 * a Cause. The radio counts towards an exchange until a second after its end, but all listening is
 * idling for a node that never sleeps. On LoRaWAN, an uplink and its windows count towards the
 * exchange that caused them, so nothing is idling.
 */
class NodeEnergyModel : public ns3::energy::DeviceEnergyModel
{
public:
	enum State {
		PROCESSOR,
		TRANSMIT,
		RECEIVE,
		SLEEP,
		STATES,
	};
	struct Joules {
		std::array<double, STATES> byState{};
		/** Of all states but sleep. */
		std::array<double, CAUSES> byCause{};
	};

	static ns3::TypeId GetTypeId();

	/** The radio's: TRANSMIT, RECEIVE or SLEEP. */
	void ChangeState(int newState) override;
	void SetProcessorCause(Cause cause);
	void SetRadioCause(Cause cause);
	Joules GetJoules() const;

	void SetEnergySource(ns3::Ptr<ns3::energy::EnergySource> source) override;
	double GetTotalEnergyConsumption() const override;
	void HandleEnergyDepletion() override;
	void HandleEnergyRecharged() override;
	void HandleEnergyChanged() override;

private:
	double DoGetCurrentA() const override;
	void DoDispose() override;
	/** Books the time since the last change, and then takes up the currents of the new state.
	 */
	void Settle();

	ns3::Ptr<ns3::energy::EnergySource> m_source;
	double m_processorA = 0;
	double m_samplingShare = 0;
	double m_transmitA = 0;
	double m_receiveA = 0;
	double m_sleepA = 0;
	bool m_alwaysListens = false;
	ns3::TracedCallback<> m_diedTrace;

	int m_radio = SLEEP;
	Cause m_processorCause = Cause::IDLE;
	Cause m_radioCause = Cause::IDLE;
	bool m_isDead = false;
	ns3::Time m_since;
	std::array<double, STATES> m_amperes{};
	std::array<Cause, SLEEP> m_causes{};
	Joules m_settled;
};

} // namespace ioe

#endif /* IOE_NETSIM_NODE_ENERGY_MODEL_H_ */
