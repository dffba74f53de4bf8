/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_BLE_CHANNEL_H_
#define IOE_NETSIM_BLE_CHANNEL_H_

#include <list>

#include <ns3/net-device.h>
#include <ns3/spectrum-channel.h>
#include <ns3/spectrum-signal-parameters.h>
#include <ns3/spectrum-value.h>

#include "mesh-pdu.h"

namespace ioe
{

class BlePhy;

struct BleSignalParameters : ns3::SpectrumSignalParameters {
	/** Its bands are the advertising channels 37, 38 and 39. */
	static ns3::Ptr<const ns3::SpectrumModel> GetModel();
	static constexpr size_t BANDS = 3;
	static constexpr double BAND_HERTZ = 2e6;

	ns3::Ptr<ns3::SpectrumSignalParameters> Copy() const override;

	size_t band = 0;
	MeshPdu pdu;
};

/**
 * A spectrum channel for BlePhys that do not move. ns-3's own make an event and a copy for every
 * radio at every packet. This one asks the loss model once for each pair, and adds up interference
 * only where a packet is being received.
 */
class BleChannel : public ns3::SpectrumChannel
{
public:
	static ns3::TypeId GetTypeId();

	/** Add them all before the first packet. */
	void AddRx(ns3::Ptr<ns3::SpectrumPhy> phy) override;
	void RemoveRx(ns3::Ptr<ns3::SpectrumPhy> phy) override;
	void StartTx(ns3::Ptr<ns3::SpectrumSignalParameters> params) override;
	std::size_t GetNDevices() const override;
	ns3::Ptr<ns3::NetDevice> GetDevice(std::size_t i) const override;
	void DoDispose() override;

private:
	/** As it reaches each radio, in watts. */
	struct Reach {
		std::vector<float> watts;
		std::vector<uint32_t> audibleAt;
	};
	struct Signal {
		ns3::Ptr<BleSignalParameters> params;
		const Reach *reach;
		std::vector<const Reach *> overlapping;
		std::vector<uint32_t> receivers;
	};

	const Reach &GetReach(const BleSignalParameters &params);
	void End(std::list<Signal>::iterator signal);

	std::vector<ns3::Ptr<BlePhy>> m_phys;
	std::map<const ns3::SpectrumPhy *, Reach> m_reaches;
	std::list<Signal> m_signals;
};

} // namespace ioe

#endif /* IOE_NETSIM_BLE_CHANNEL_H_ */
