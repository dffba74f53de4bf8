/* SPDX-License-Identifier: Apache-2.0 */

#include "ble-channel.h"

#include "ble-phy.h"

using namespace ns3;

namespace ioe
{

NS_OBJECT_ENSURE_REGISTERED(BleChannel);

Ptr<const SpectrumModel> BleSignalParameters::GetModel()
{
	static const auto model = [] {
		Bands bands;

		for (const double centre : {2402e6, 2426e6, 2480e6}) {
			bands.push_back({centre - BAND_HERTZ / 2, centre, centre + BAND_HERTZ / 2});
		}
		return Create<SpectrumModel>(bands);
	}();

	return model;
}

Ptr<SpectrumSignalParameters> BleSignalParameters::Copy() const
{
	return Create<BleSignalParameters>(*this);
}

TypeId BleChannel::GetTypeId()
{
	static const TypeId id = TypeBuilder<BleChannel, SpectrumChannel>("BleChannel").Build();

	return id;
}

void BleChannel::AddRx(Ptr<SpectrumPhy> phy)
{
	NS_ABORT_MSG_UNLESS(m_reaches.empty() && DynamicCast<BlePhy>(phy),
			    "too late, or no BlePhy");
	m_phys.push_back(DynamicCast<BlePhy>(phy));
}

void BleChannel::RemoveRx(Ptr<SpectrumPhy> phy)
{
	DynamicCast<BlePhy>(phy)->Stop();
}

const BleChannel::Reach &BleChannel::GetReach(const BleSignalParameters &params)
{
	Reach &reach = m_reaches[PeekPointer(params.txPhy)];

	if (reach.watts.empty()) {
		const double dbm = 30 + 10 * std::log10(Integral(*params.psd));

		for (const Ptr<BlePhy> &phy : m_phys) {
			const double there = m_propagationLoss->CalcRxPower(
				dbm, params.txPhy->GetMobility(), phy->GetMobility());

			if (there >= phy->GetSensitivityDbm()) {
				reach.audibleAt.push_back(reach.watts.size());
			}
			reach.watts.push_back(static_cast<float>(BlePhy::ToWatts(there)));
		}
	}
	return reach;
}

void BleChannel::StartTx(Ptr<SpectrumSignalParameters> params)
{
	const auto ble = StaticCast<BleSignalParameters>(params);
	const int64_t start = Simulator::Now().GetMicroSeconds();
	const int64_t end = start + params->duration.GetMicroSeconds();
	Signal signal = {ble, &GetReach(*ble), {}, {}};

	m_txSigParamsTrace(params);
	for (Signal &other : m_signals) {
		if (other.params->band == ble->band) {
			other.overlapping.push_back(signal.reach);
			signal.overlapping.push_back(other.reach);
		}
	}
	for (const uint32_t i : signal.reach->audibleAt) {
		if (m_phys[i]->CanReceive(ble->band, start, end)) {
			m_phys[i]->StartRx(params);
			signal.receivers.push_back(i);
		}
	}

	const auto place = m_signals.insert(m_signals.end(), std::move(signal));

	Simulator::Schedule(params->duration, [this, place] { End(place); });
}

void BleChannel::End(std::list<Signal>::iterator signal)
{
	const Signal ended = std::move(*signal);

	m_signals.erase(signal);
	for (const uint32_t i : ended.receivers) {
		double interference = 0;

		for (const Reach *other : ended.overlapping) {
			interference += other->watts[i];
		}
		m_phys[i]->EndRx(*ended.params, ended.reach->watts[i], interference);
	}
}

std::size_t BleChannel::GetNDevices() const
{
	return m_phys.size();
}

Ptr<NetDevice> BleChannel::GetDevice(std::size_t i) const
{
	return m_phys.at(i)->GetDevice();
}

void BleChannel::DoDispose()
{
	m_signals.clear();
	m_phys.clear();
	SpectrumChannel::DoDispose();
}

} // namespace ioe
