/* SPDX-License-Identifier: Apache-2.0 */

#include "ble-phy.h"

#include "../node-energy-model.h"

using namespace ns3;

namespace ioe
{

NS_OBJECT_ENSURE_REGISTERED(BlePhy);

TypeId BlePhy::GetTypeId()
{
	using Self = BlePhy;
	static const TypeId id =
		TypeBuilder<Self, SpectrumPhy>("BlePhy")
			.Attribute("TxPowerDbm", "Of each packet", 0.0, &Self::m_txPowerDbm)
			.Attribute("SensitivityDbm", "The weakest that it hears", -95.0,
				   &Self::m_sensitivityDbm)
			.Attribute("CaptureDb", "The margin over interference", 9.0,
				   &Self::m_captureDb)
			.Attribute("RampUp", "Before each packet", MicroSeconds(140),
				   &Self::m_rampUp)
			.Attribute("ScanWindow", "On each channel", MilliSeconds(30),
				   &Self::m_scanWindow)
			.Trace("State", "It transmits, listens or sleeps", &Self::m_stateTrace)
			.Trace("PacketSent", "On one channel", &Self::m_packetTrace)
			.Trace("Collision", "Interference has spoilt a packet",
			       &Self::m_collisionTrace)
			.Build();

	return id;
}

double BlePhy::ToWatts(double dbm)
{
	return std::pow(10, (dbm - 30) / 10);
}

void BlePhy::Advertise(const MeshPdu &pdu, Action done)
{
	m_outgoing = pdu;
	m_done = std::move(done);
	m_isAdvertising = true;
	m_locked = nullptr;
	ReportState();
	Simulator::Schedule(m_rampUp, &BlePhy::Transmit, this, 0);
}

void BlePhy::Transmit(size_t band)
{
	// The preamble, access address, header, advertiser's address, data's length and type, and
	// CRC.
	constexpr size_t FRAMING = 1 + 4 + 2 + 6 + 2 + 3;

	if (m_isStopped) {
		return;
	}

	const auto params = Create<BleSignalParameters>();

	params->psd = m_densities[band];
	params->duration = MicroSeconds(8 * (FRAMING + m_outgoing.GetSize()));
	params->txPhy = this;
	params->band = band;
	params->pdu = m_outgoing;
	m_packetTrace();
	m_channel->StartTx(params);
	if (band + 1 < BleSignalParameters::BANDS) {
		Simulator::Schedule(params->duration + m_rampUp, &BlePhy::Transmit, this, band + 1);
		return;
	}
	Simulator::Schedule(params->duration, [this] {
		m_isAdvertising = false;
		ReportState();
		std::exchange(m_done, nullptr)();
	});
}

void BlePhy::StartRx(Ptr<SpectrumSignalParameters> params)
{
	m_locked = PeekPointer(params);
}

void BlePhy::EndRx(const BleSignalParameters &params, double watts, double interferenceWatts)
{
	if (m_locked != &params) {
		return;
	}
	m_locked = nullptr;
	if (watts < m_captureRatio * interferenceWatts) {
		m_collisionTrace();
	} else {
		m_receiver(params.pdu);
	}
}

void BlePhy::SetScanning(bool isScanning)
{
	m_isScanning = isScanning && !m_isStopped;
	m_locked = m_isScanning ? m_locked : nullptr;
	ReportState();
}

void BlePhy::ReportState()
{
	const auto idle = m_isScanning ? NodeEnergyModel::RECEIVE : NodeEnergyModel::SLEEP;

	m_stateTrace(m_isAdvertising ? NodeEnergyModel::TRANSMIT : idle);
}

void BlePhy::Stop()
{
	m_isStopped = true;
	SetScanning(false);
}

void BlePhy::SetScanPhase(double fraction)
{
	m_scanPhase = (m_scanWindow * (fraction * BleSignalParameters::BANDS)).GetMicroSeconds();
}

void BlePhy::SetReceiver(std::function<void(const MeshPdu &)> receiver)
{
	m_receiver = std::move(receiver);
}

double BlePhy::GetSensitivityDbm() const
{
	return m_sensitivityDbm;
}

double BlePhy::GetTxPowerDbm() const
{
	return m_txPowerDbm;
}

void BlePhy::SetChannel(Ptr<SpectrumChannel> channel)
{
	m_channel = channel;
	m_channel->AddRx(this);
	m_captureRatio = std::pow(10, m_captureDb / 10);
	m_windowMicroseconds = m_scanWindow.GetMicroSeconds();
	for (size_t band = 0; band < m_densities.size(); band++) {
		m_densities[band] = Create<SpectrumValue>(GetRxSpectrumModel());
		(*m_densities[band])[band] =
			ToWatts(m_txPowerDbm) / BleSignalParameters::BAND_HERTZ;
	}
}

void BlePhy::SetDevice(Ptr<NetDevice> device)
{
	m_device = device;
}

Ptr<NetDevice> BlePhy::GetDevice() const
{
	return m_device;
}

void BlePhy::SetMobility(Ptr<MobilityModel> mobility)
{
	m_mobility = mobility;
}

Ptr<MobilityModel> BlePhy::GetMobility() const
{
	return m_mobility;
}

Ptr<const SpectrumModel> BlePhy::GetRxSpectrumModel() const
{
	return BleSignalParameters::GetModel();
}

Ptr<Object> BlePhy::GetAntenna() const
{
	return nullptr;
}

} // namespace ioe
