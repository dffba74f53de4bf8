/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_DEVICE_H_
#define IOE_NETSIM_DEVICE_H_

#include <ns3/random-variable-stream.h>

#include "../alarm.h"
#include "library.h"

namespace ioe
{

/**
 * The firmware's key store and node, on the simulation's clock. Its link has three ways out: a call
 * returns the letter that it caused, `post` gets bulletins and requests for them, and announcements
 * reach other devices at once.
 */
class Device
{
public:
	/** A gateway has none of its own. */
	Device(const ioe_rng *rng, NodeNumber number, Device *gateway);
	Device(const Device &) = delete;

	/** Unless the handle has a key already. */
	void Give(ioe_handle handle, const Bytes &record) const;
	bool Holds(ioe_handle handle) const;
	bool Refuses(NodeNumber other) const;

	/** Each gives what the node then sent, or else the payload that it delivered. */
	Turn Receive(NodeNumber source, const Bytes &message);
	Turn SendReading(const Bytes &payload);
	Turn SendPrivate(const Bytes &payload);
	Turn Connect();

	void Announce();
	/** Its gateway's latest announcement. */
	void Hear();
	void EndLetter(uint32_t lane, bool hasArrived);
	void Stop();

	const ioe_service service;
	ioe_node_keys keys = ioe_node_standard_keys;
	std::function<void(uint32_t lane, NodeNumber to, const Bytes &)> post;
	/** Those that hear each announcement as it is made. */
	std::vector<Device *> listeners;

private:
	static int Call(void *self, const ioe_request *request, ioe_reply *reply);
	int Send(const ioe_letter &letter);
	Turn Conclude(int result);
	void Poll();
	ioe_status GetStatus() const;

	NodeNumber m_number;
	Device *m_gateway;
	Bytes m_gatewayName;
	std::shared_ptr<ioe_host> m_host;
	std::shared_ptr<uint64_t> m_memory;
	ioe_node m_node{};
	ioe_link m_link{};
	ioe_node_pace m_pace = ioe_node_standard_pace;
	ioe_node_config m_config{};
	/** For the node's waits, which then do not depend on how much the scheme has drawn. */
	ns3::Ptr<ns3::UniformRandomVariable> m_random;
	/** The latest that it has made, or heard. */
	Bytes m_announcement;
	Bytes m_output;
	bool m_isStopped = false;
	int64_t m_pollAt = -1;
	Alarm m_polling;
};

} // namespace ioe

#endif /* IOE_NETSIM_DEVICE_H_ */
