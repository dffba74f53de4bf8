/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_GATEWAY_APPLICATION_H_
#define IOE_NETSIM_GATEWAY_APPLICATION_H_

#include <ns3/application.h>
#include <ns3/socket.h>

#include "processor.h"
#include "traffic.h"

namespace ioe
{

/** Checks each message, and books its latency when the processor would have finished. */
class GatewayApplication : public ns3::Application
{
public:
	GatewayApplication(Traffic *traffic, const ns3::Ptr<NodeEnergyModel> &energy);

private:
	void StartApplication() override;
	void Receive(ns3::Ptr<ns3::Socket> socket);
	void Book(const Verdict &verdict);

	Traffic *m_traffic;
	Processor m_processor;
	ns3::Ptr<ns3::Socket> m_socket;
};

} // namespace ioe

#endif /* IOE_NETSIM_GATEWAY_APPLICATION_H_ */
