/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_LORAWAN_NETWORK_H_
#define IOE_NETSIM_LORAWAN_NETWORK_H_

#include <list>
#include <optional>

#include "../audience.h"
#include "../capture.h"
#include "lorawan-gateway.h"

namespace ioe
{

/**
 * The air between nodes and gateways, and the network server behind all the gateways. Any gateway
 * passes an uplink on, and each is deaf while it sends. The server's answer is in time for the
 * first window if it is computed by then. A frame that no gateway may send waits for the next
 * uplink.
 */
class LorawanNetwork : public ns3::Object
{
public:
	struct Downlink {
		Message frame;
		NodeNumber gateway;
		LoraChannel channel;
		ns3::Time timeOnAir;
		double power;
	};

	static ns3::TypeId GetTypeId();
	static bool IsAudible(LoraChannel channel, double power);

	void Attach(const ns3::Ptr<Air> &air, std::map<NodeNumber, LorawanGateway *> gateways,
		    std::shared_ptr<Capture> capture);
	/** At the gateway that is best placed now. */
	double GetBestMarginDb(NodeNumber node);

	void BeginUplink(NodeNumber node, LoraChannel channel, const Bytes &payload);
	/** Passes it to the node's own gateway if any has received it, and says whether one has. */
	bool EndUplink(NodeNumber node, NodeNumber ownGateway, const Message &frame);

	void Queue(NodeNumber node, const Message &frame);
	/**
	 * A window opens. The best placed gateway that got the uplink, and may send, sends the
	 * first frame that waits. Gives that frame, if the node can hear it.
	 */
	std::optional<Downlink> BeginDownlink(NodeNumber node, LoraChannel channel);
	/** Whether it has survived those of other gateways. */
	bool EndDownlink(NodeNumber node, const Downlink &downlink);

private:
	struct Hearing {
		NodeNumber gateway;
		std::shared_ptr<const LorawanGateway::Reception> reception;
	};
	struct Session {
		/** Of the latest uplink, until it has been answered. */
		std::vector<Hearing> hearings;
		std::list<Message> queue;
		uint16_t uplinks = 0;
		uint16_t downlinks = 0;
	};

	double DrawPower(double meanMarginDb, NodeNumber receiver) const;
	bool Prevails(double power, double interference) const;
	void Record(NodeNumber node, bool isUplink, LoraChannel channel, const Bytes &payload);

	double m_captureDb = 0;

	ns3::Ptr<Air> m_air;
	std::optional<Audience> m_audience;
	std::map<NodeNumber, LorawanGateway *> m_gateways;
	std::shared_ptr<Capture> m_capture;
	std::vector<Session> m_sessions;
};

} // namespace ioe

#endif /* IOE_NETSIM_LORAWAN_NETWORK_H_ */
