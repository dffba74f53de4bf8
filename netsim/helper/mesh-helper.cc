/* SPDX-License-Identifier: Apache-2.0 */

#include <ns3/node.h>
#include <ns3/object-factory.h>

#include "../model/mesh/mesh-link.h"
#include "layout.h"

using namespace ns3;

namespace ioe
{

Links InstallMesh(const Layout &layout, int64_t stream)
{
	const auto channel = CreateObject<BleChannel>();
	const auto random = CreateObject<UniformRandomVariable>();
	Links links;

	for (uint32_t i = 0; i < layout.nodes.GetN(); i++) {
		const auto phy = CreateObject<BlePhy>();
		const auto network = CreateObject<MeshNetwork>();
		const auto link = CreateObject<MeshLink>();

		if (i == 0) {
			channel->AddPropagationLossModel(
				layout.CreateLoss(phy->GetTxPowerDbm() - phy->GetSensitivityDbm()));
		}
		phy->SetMobility(layout.nodes.Get(i)->GetObject<MobilityModel>());
		phy->SetChannel(channel);
		network->SetAttribute("Relay", BooleanValue(layout.stations[i].relays));
		link->Attach(i, phy, network);
		network->AssignStreams(stream + STREAMS_PER_NODE * i);
		// So that Config paths reach their attributes and trace sources.
		for (const Ptr<Object> &part :
		     std::initializer_list<Ptr<Object>>{phy, network, link}) {
			layout.nodes.Get(i)->AggregateObject(part);
		}
		links.emplace_back(link);
	}
	random->SetStream(stream + 1);
	for (uint32_t i = 0; i < links.size(); i++) {
		if (layout.stations[i].sleeps) {
			DynamicCast<MeshLink>(links[layout.stations[i].parent])
				->Befriend(DynamicCast<MeshLink>(links[i]), random->GetValue());
		}
	}
	return links;
}

} // namespace ioe
