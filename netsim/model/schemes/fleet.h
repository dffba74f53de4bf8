/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_FLEET_H_
#define IOE_NETSIM_FLEET_H_

#include <map>

#include <ns3/random-variable-stream.h>

#include <ioe/policy.h>

#include "library.h"

namespace ioe
{

/** What all schemes of one run share: identities, randomness, and each gateway's policy. */
class Fleet
{
public:
	explicit Fleet(int64_t stream);

	/** Names are all of one length, so that every node's messages are too. */
	static ioe_identity IdentityOf(NodeNumber node);

	const ioe_rng *GetRng() const;
	/** With the simulation's time. Nobody is revoked in that of ALL_NODES, which sensors use.
	 */
	ioe_policy *PolicyOf(NodeNumber gateway);
	bool IsRevoked(const Label &label);

	/** A policy with room for any bulletin. */
	struct Policy {
		Policy();

		Buffer storage;
		ioe_policy policy{};
	};

private:
	ns3::Ptr<ns3::UniformRandomVariable> m_random;
	ioe_rng m_rng;
	std::map<NodeNumber, Policy> m_policies;
};

} // namespace ioe

#endif /* IOE_NETSIM_FLEET_H_ */
