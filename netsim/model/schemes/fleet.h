/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_FLEET_H_
#define IOE_NETSIM_FLEET_H_

#include <map>

#include "device.h"

namespace ioe
{

/** The devices of one run, and the cls authority under which their gateways announce. */
class Fleet
{
public:
	Fleet(int64_t stream, unsigned int suite);

	const ioe_rng *GetRng() const;
	/** Each is started at its first use. A gateway is its own. */
	Device &DeviceOf(NodeNumber node, NodeNumber gateway);
	Device &Sensor(const Label &label);
	Device &Gateway(const Label &label);
	/** That of the side whose step it is. */
	Device &Side(const Label &label);
	/** One step of giving a device its cls key. */
	Bytes Enrol(const Device &device, NodeNumber node, uint8_t step, const Bytes &bytes) const;

private:
	Device &Start(NodeNumber node, Device *above);

	ns3::Ptr<ns3::UniformRandomVariable> m_random;
	ioe_rng m_rng;
	Buffer m_master;
	Buffer m_authority;
	std::map<NodeNumber, Device> m_devices;
};

} // namespace ioe

#endif /* IOE_NETSIM_FLEET_H_ */
