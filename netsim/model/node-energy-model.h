/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_NODE_ENERGY_MODEL_H_
#define IOE_NETSIM_NODE_ENERGY_MODEL_H_

#include <ns3/device-energy-model.h>
#include <ns3/energy-source.h>
#include <ns3/lr-wpan-phy.h>
#include <ns3/nstime.h>

namespace ioe
{

/**
 * The charge that a chip draws for its 802.15.4 radio and its processor. ns-3 has no such model
 * for this radio, so it follows the PHY's TrxStateValue trace. The two currents add.
 */
class NodeEnergyModel : public ns3::DeviceEnergyModel
{
public:
	/** In joules. */
	struct Breakdown {
		double processor = 0;
		double transmit = 0;
		double receive = 0;
		double sleep = 0;
	};

	static ns3::TypeId GetTypeId();

	void Follow(const ns3::Ptr<ns3::LrWpanPhy> &phy);
	void SetProcessorBusy(bool busy);
	Breakdown GetBreakdown() const;

	void SetEnergySource(ns3::Ptr<ns3::EnergySource> source) override;
	double GetTotalEnergyConsumption() const override;
	/** The state is an ns3::LrWpanPhyEnumeration. */
	void ChangeState(int newState) override;

	void HandleEnergyDepletion() override;
	void HandleEnergyRecharged() override;
	void HandleEnergyChanged() override;

private:
	double DoGetCurrentA() const override;
	void DoDispose() override;
	void OnRadioState(ns3::LrWpanPhyEnumeration from, ns3::LrWpanPhyEnumeration to);
	/** Books the time since the last change, at the currents that held during it. */
	void Settle();
	Breakdown GetCurrents() const;

	ns3::Ptr<ns3::EnergySource> m_source;
	double m_processorA = 0;
	double m_transmitA = 0;
	double m_receiveA = 0;
	double m_sleepA = 0;

	int m_radio = ns3::IEEE_802_15_4_PHY_TRX_OFF;
	bool m_processorBusy = false;
	ns3::Time m_since;
	Breakdown m_settled;
};

} // namespace ioe

#endif /* IOE_NETSIM_NODE_ENERGY_MODEL_H_ */
