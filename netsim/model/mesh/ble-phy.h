/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_BLE_PHY_H_
#define IOE_NETSIM_BLE_PHY_H_

#include <ns3/random-variable-stream.h>
#include <ns3/spectrum-phy.h>

#include "../alarm.h"
#include "../type-builder.h"
#include "ble-channel.h"

namespace ioe
{

/**
 * A Bluetooth LE radio at 1 Mbit/s that advertises on three channels, and scans one at a time. It
 * keeps to the first packet that it hears, and gets it if that stands out from all that overlap it.
 */
class BlePhy : public ns3::SpectrumPhy
{
public:
	static ns3::TypeId GetTypeId();
	static double ToWatts(double dbm);

	/** Sends it on each channel in turn, and hears nothing meanwhile. */
	void Advertise(const MeshPdu &pdu, Action done);
	void SetScanning(bool isScanning);
	/** How far it is, from 0 to 1, through its round of the channels at time 0. */
	void SetScanPhase(double fraction);
	void SetReceiver(std::function<void(const MeshPdu &)> receiver);
	void Stop();
	double GetSensitivityDbm() const;
	double GetTxPowerDbm() const;

	/** Times are in microseconds. */
	bool CanReceive(size_t band, int64_t start, int64_t end) const
	{
		if (!m_isScanning || m_isAdvertising || m_locked != nullptr) {
			return false;
		}

		const int64_t window = (start + m_scanPhase) / m_windowMicroseconds;

		return window % BleSignalParameters::BANDS == band &&
		       window == (end + m_scanPhase) / m_windowMicroseconds;
	}
	void StartRx(ns3::Ptr<ns3::SpectrumSignalParameters> params) override;
	void EndRx(const BleSignalParameters &params, double watts, double interferenceWatts);

	void SetDevice(ns3::Ptr<ns3::NetDevice> device) override;
	ns3::Ptr<ns3::NetDevice> GetDevice() const override;
	void SetMobility(ns3::Ptr<ns3::MobilityModel> mobility) override;
	ns3::Ptr<ns3::MobilityModel> GetMobility() const override;
	void SetChannel(ns3::Ptr<ns3::SpectrumChannel> channel) override;
	ns3::Ptr<const ns3::SpectrumModel> GetRxSpectrumModel() const override;
	ns3::Ptr<ns3::Object> GetAntenna() const override;

private:
	void Transmit(size_t band);
	void ReportState();

	double m_txPowerDbm = 0;
	double m_sensitivityDbm = 0;
	double m_captureDb = 0;
	ns3::Time m_rampUp;
	ns3::Time m_scanWindow;
	ns3::TracedCallback<int> m_stateTrace;
	ns3::TracedCallback<> m_packetTrace;
	ns3::TracedCallback<> m_collisionTrace;

	ns3::Ptr<ns3::NetDevice> m_device;
	ns3::Ptr<ns3::MobilityModel> m_mobility;
	ns3::Ptr<ns3::SpectrumChannel> m_channel;
	std::array<ns3::Ptr<ns3::SpectrumValue>, BleSignalParameters::BANDS> m_densities;
	std::function<void(const MeshPdu &)> m_receiver;
	double m_captureRatio = 0;
	int64_t m_windowMicroseconds = 1;
	int64_t m_scanPhase = 0;

	bool m_isScanning = false;
	bool m_isAdvertising = false;
	bool m_isStopped = false;
	const ns3::SpectrumSignalParameters *m_locked = nullptr;
	MeshPdu m_outgoing;
	Action m_done;
};

} // namespace ioe

#endif /* IOE_NETSIM_BLE_PHY_H_ */
