/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_GATEWAY_APPLICATION_H_
#define IOE_NETSIM_GATEWAY_APPLICATION_H_

#include <optional>

#include "fleet-application.h"

namespace ioe
{

/** Checks readings, answers handshakes, enrols for the authority, and spreads the bulletin. */
class GatewayApplication : public FleetApplication
{
public:
	static ns3::TypeId GetTypeId();

	/**
	 * Takes it from the authority. On a link with no broadcast, it goes to each of `listeners`.
	 * Any sender that has missed it is sent it after its next message.
	 */
	void Announce(const std::vector<NodeNumber> &listeners);

private:
	struct Peer {
		/** The numbers of the handshake that it has begun, and of the one that it has
		 * ended. */
		std::optional<uint32_t> handshake;
		std::optional<uint32_t> session;
		bool wasAccepted = false;
	};

	void Receive(const Message &message) override;
	void SendBulletin(NodeNumber destination);
	/** Why a message cannot be tried at all, or ACCEPTED. */
	Outcome Admit(const Label &label);
	ns3::Time CostOf(const Label &label);
	void Work(const Message &message);

	ns3::TracedCallback<const Message &> m_acceptedTrace;
	std::map<NodeNumber, Peer> m_peers;
};

} // namespace ioe

#endif /* IOE_NETSIM_GATEWAY_APPLICATION_H_ */
