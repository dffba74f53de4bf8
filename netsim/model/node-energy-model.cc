/* SPDX-License-Identifier: Apache-2.0 */

#include "node-energy-model.h"

#include <ns3/abort.h>
#include <ns3/double.h>
#include <ns3/simulator.h>

using namespace ns3;

namespace ioe
{

NS_OBJECT_ENSURE_REGISTERED(NodeEnergyModel);

TypeId NodeEnergyModel::GetTypeId()
{
	static const TypeId id =
		TypeId("ioe::NodeEnergyModel")
			.SetParent<DeviceEnergyModel>()
			.AddConstructor<NodeEnergyModel>()
			.AddAttribute("ProcessorCurrentA", "While it computes", DoubleValue(3.3e-3),
				      MakeDoubleAccessor(&NodeEnergyModel::m_processorA),
				      MakeDoubleChecker<double>(0))
			.AddAttribute("TransmitCurrentA", "At 0 dBm", DoubleValue(6.40e-3),
				      MakeDoubleAccessor(&NodeEnergyModel::m_transmitA),
				      MakeDoubleChecker<double>(0))
			.AddAttribute("ReceiveCurrentA", "While it listens", DoubleValue(6.53e-3),
				      MakeDoubleAccessor(&NodeEnergyModel::m_receiveA),
				      MakeDoubleChecker<double>(0))
			.AddAttribute("SleepCurrentA", "With both off", DoubleValue(3.16e-6),
				      MakeDoubleAccessor(&NodeEnergyModel::m_sleepA),
				      MakeDoubleChecker<double>(0));

	return id;
}

void NodeEnergyModel::Follow(const Ptr<LrWpanPhy> &phy)
{
	const bool connected = phy->TraceConnectWithoutContext(
		"TrxStateValue", MakeCallback(&NodeEnergyModel::OnRadioState, this));

	NS_ABORT_MSG_UNLESS(connected, "this ns-3 has no TrxStateValue trace");
}

void NodeEnergyModel::OnRadioState(LrWpanPhyEnumeration /*from*/, LrWpanPhyEnumeration to)
{
	ChangeState(to);
}

void NodeEnergyModel::ChangeState(int newState)
{
	Settle();
	m_radio = newState;
}

void NodeEnergyModel::SetProcessorBusy(bool busy)
{
	Settle();
	m_processorBusy = busy;
}

NodeEnergyModel::Breakdown NodeEnergyModel::GetCurrents() const
{
	const bool transmitting =
		m_radio == IEEE_802_15_4_PHY_TX_ON || m_radio == IEEE_802_15_4_PHY_BUSY_TX;
	const bool receiving =
		m_radio == IEEE_802_15_4_PHY_RX_ON || m_radio == IEEE_802_15_4_PHY_BUSY_RX;

	return {m_processorBusy ? m_processorA : 0, transmitting ? m_transmitA : 0,
		receiving ? m_receiveA : 0,
		m_processorBusy || transmitting || receiving ? 0 : m_sleepA};
}

NodeEnergyModel::Breakdown NodeEnergyModel::GetBreakdown() const
{
	const double voltSeconds =
		m_source->GetSupplyVoltage() * (Simulator::Now() - m_since).GetSeconds();
	const Breakdown amperes = GetCurrents();

	return {m_settled.processor + amperes.processor * voltSeconds,
		m_settled.transmit + amperes.transmit * voltSeconds,
		m_settled.receive + amperes.receive * voltSeconds,
		m_settled.sleep + amperes.sleep * voltSeconds};
}

void NodeEnergyModel::Settle()
{
	m_source->UpdateEnergySource();
	m_settled = GetBreakdown();
	m_since = Simulator::Now();
}

static double Sum(const NodeEnergyModel::Breakdown &parts)
{
	return parts.processor + parts.transmit + parts.receive + parts.sleep;
}

double NodeEnergyModel::DoGetCurrentA() const
{
	return Sum(GetCurrents());
}

double NodeEnergyModel::GetTotalEnergyConsumption() const
{
	return Sum(GetBreakdown());
}

void NodeEnergyModel::SetEnergySource(Ptr<EnergySource> source)
{
	m_source = source;
}

void NodeEnergyModel::HandleEnergyDepletion()
{
	NS_FATAL_ERROR("a battery ran out, which this model does not simulate; shorten the run");
}

void NodeEnergyModel::HandleEnergyRecharged()
{
}

void NodeEnergyModel::HandleEnergyChanged()
{
}

void NodeEnergyModel::DoDispose()
{
	m_source = nullptr;
	DeviceEnergyModel::DoDispose();
}

} // namespace ioe
