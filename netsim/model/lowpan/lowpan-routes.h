/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_LOWPAN_ROUTES_H_
#define IOE_NETSIM_LOWPAN_ROUTES_H_

#include "../audience.h"

namespace ioe
{

/**
 * The way from each node to any gateway, over hops within the range, with the fewest expected
 * transmissions. It follows nodes that move or die, and takes no traffic. So a way may be longer
 * than the fewest hops. A free wire leads from the gateway at its end to the node's own. While any
 * relay moves, each simulated second costs the host time for every relay.
 */
class LowpanRoutes
{
public:
	/** `homes` has each node's own gateway, which for a gateway is itself. `routers` ascend. */
	LowpanRoutes(const ns3::Ptr<Air> &air, std::vector<NodeNumber> homes,
		     const std::vector<NodeNumber> &routers);

	bool IsGateway(NodeNumber node) const;
	/** The next hop. A node with no way tries its own gateway. */
	NodeNumber GetParent(NodeNumber node);
	/** From the node to a gateway, with both. */
	std::vector<NodeNumber> GetPath(NodeNumber node);
	void Remove(NodeNumber node);

private:
	double GetCost(const Audience::Hearer &hop) const;
	void Rank();

	ns3::Ptr<Air> m_air;
	std::vector<NodeNumber> m_homes;
	std::vector<NodeNumber> m_routers;
	Audience m_audience;
	bool m_doRoutersMove;
	std::vector<bool> m_isDead;
	/** The cost from each router to a gateway. Other nodes' is infinite. */
	std::vector<double> m_ranks;
	/** Of those whose parent cannot change before the ranks do. */
	std::vector<std::optional<NodeNumber>> m_parents;
	bool m_areRanksStale = true;
	ns3::Time m_nextRanking;
};

} // namespace ioe

#endif /* IOE_NETSIM_LOWPAN_ROUTES_H_ */
