/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_GATEWAY_APPLICATION_H_
#define IOE_NETSIM_GATEWAY_APPLICATION_H_

#include <optional>

#include "fleet-application.h"

namespace ioe
{

/**
 * Checks readings, answers handshakes, and enrols for the authority. A refused reading costs as
 * much as an accepted one. It pays for caching each cls peer once, as if it had room for all, and
 * for each revoked gsc member at every reading. Keys that should travel in secret take no extra
 * bytes.
 */
class GatewayApplication : public FleetApplication
{
public:
	static ns3::TypeId GetTypeId();

	/** Its node then spreads it. */
	void Obey(const std::shared_ptr<const Bulletin> &bulletin);

private:
	struct Peer {
		/** The numbers of the handshake that it has begun, and of the one that it has
		 * ended. */
		std::optional<uint32_t> handshake;
		std::optional<uint32_t> session;
		bool wasAccepted = false;
	};

	Gateway &GetDevice() const;
	void Provision() override;
	void Receive(const Message &message) override;
	/** Why a message cannot be tried at all, or ACCEPTED. */
	Outcome Admit(const Label &label);
	ns3::Time CostOf(const Label &label);
	void Work(const Message &message);

	ns3::TracedCallback<const Message &> m_acceptedTrace;
	std::map<NodeNumber, Peer> m_peers;
	uint32_t m_revokedCount = 0;
};

} // namespace ioe

#endif /* IOE_NETSIM_GATEWAY_APPLICATION_H_ */
