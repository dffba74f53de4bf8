/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_SENSOR_APPLICATION_H_
#define IOE_NETSIM_SENSOR_APPLICATION_H_

#include <ns3/application.h>
#include <ns3/ipv6-address.h>
#include <ns3/random-variable-stream.h>
#include <ns3/socket.h>

#include "processor.h"
#include "traffic.h"

namespace ioe
{

/** Takes one reading at a random moment of each period, protects it and sends it. */
class SensorApplication : public ns3::Application
{
public:
	struct Settings {
		uint32_t index;
		ns3::Ipv6Address gateway;
		uint32_t readings;
		uint32_t readingBytes;
		ns3::Time period;
		/** Flips a bit of each message after protecting it. */
		bool tamper;
	};

	SensorApplication(Traffic *traffic, const ns3::Ptr<NodeEnergyModel> &energy,
			  Settings settings);

private:
	void StartApplication() override;
	void TakeReading();

	Traffic *m_traffic;
	Processor m_processor;
	Settings m_settings;
	ns3::Ptr<ns3::Socket> m_socket;
	ns3::Ptr<ns3::UniformRandomVariable> m_random;
};

} // namespace ioe

#endif /* IOE_NETSIM_SENSOR_APPLICATION_H_ */
