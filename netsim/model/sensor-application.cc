/* SPDX-License-Identifier: Apache-2.0 */

#include "sensor-application.h"

#include <ns3/inet6-socket-address.h>
#include <ns3/simulator.h>
#include <ns3/udp-socket-factory.h>

using namespace ns3;

namespace ioe
{

SensorApplication::SensorApplication(Traffic *traffic, const Ptr<NodeEnergyModel> &energy,
				     Settings settings)
	: m_traffic(traffic), m_processor(energy), m_settings(std::move(settings)),
	  m_random(CreateObject<UniformRandomVariable>())
{
	// A fixed stream gives every scheme the same readings at the same moments.
	m_random->SetStream(m_settings.index);
}

void SensorApplication::StartApplication()
{
	m_socket = Socket::CreateSocket(GetNode(), UdpSocketFactory::GetTypeId());
	m_socket->Bind(Inet6SocketAddress(Ipv6Address::GetAny(), READINGS_PORT));
	m_socket->Connect(Inet6SocketAddress(m_settings.gateway, READINGS_PORT));
	for (uint32_t i = 0; i < m_settings.readings; i++) {
		const double periods = i + m_random->GetValue();

		Simulator::Schedule(Seconds(m_settings.period.GetSeconds() * periods),
				    &SensorApplication::TakeReading, this);
	}
}

void SensorApplication::TakeReading()
{
	Bytes reading(m_settings.readingBytes);

	for (uint8_t &byte : reading) {
		byte = m_random->GetInteger(0, 255);
	}

	Bytes message = m_traffic->protection->Protect(m_settings.index, reading);

	if (m_settings.tamper) {
		message.back() ^= 1;
	}
	m_traffic->takenAt[reading] = Simulator::Now();
	m_traffic->messageBytes += message.size();
	m_processor.Run(m_traffic->protectCost, [this, message] {
		m_socket->Send(Create<Packet>(message.data(), message.size()));
	});
}

} // namespace ioe
