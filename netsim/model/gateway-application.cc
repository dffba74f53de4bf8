/* SPDX-License-Identifier: Apache-2.0 */

#include "gateway-application.h"

#include <ns3/inet6-socket-address.h>
#include <ns3/simulator.h>
#include <ns3/udp-socket-factory.h>

using namespace ns3;

namespace ioe
{

GatewayApplication::GatewayApplication(Traffic *traffic, const Ptr<NodeEnergyModel> &energy)
	: m_traffic(traffic), m_processor(energy)
{
}

void GatewayApplication::StartApplication()
{
	m_socket = Socket::CreateSocket(GetNode(), UdpSocketFactory::GetTypeId());
	m_socket->Bind(Inet6SocketAddress(Ipv6Address::GetAny(), READINGS_PORT));
	m_socket->SetRecvCallback(MakeCallback(&GatewayApplication::Receive, this));
}

void GatewayApplication::Receive(Ptr<Socket> socket)
{
	while (const Ptr<Packet> packet = socket->Recv()) {
		Bytes message(packet->GetSize());

		packet->CopyData(message.data(), message.size());

		const Verdict verdict = m_traffic->protection->Check(message);

		m_processor.Run(verdict.firstContact ? m_traffic->firstCheckCost
						     : m_traffic->checkCost,
				[this, verdict] { Book(verdict); });
	}
}

void GatewayApplication::Book(const Verdict &verdict)
{
	if (!verdict.reading) {
		m_traffic->refused++;
		return;
	}

	const auto taken = m_traffic->takenAt.find(*verdict.reading);

	if (taken == m_traffic->takenAt.end()) {
		m_traffic->falseReadings++;
	} else {
		// A frame whose acknowledgement was lost arrives twice; the first arrival counts.
		m_traffic->latencies.emplace(taken->first, Simulator::Now() - taken->second);
	}
}

} // namespace ioe
