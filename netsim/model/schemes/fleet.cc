/* SPDX-License-Identifier: Apache-2.0 */

#include "fleet.h"

#include <ns3/simulator.h>

using namespace ns3;

namespace ioe
{

namespace
{

int Fill(void *random, uint8_t *out, size_t size)
{
	std::generate_n(out, size, [=] {
		return static_cast<UniformRandomVariable *>(random)->GetInteger(0, 255);
	});
	return 0;
}

void SetClock(ioe_policy *policy)
{
	constexpr uint32_t UNIX_TIME_AT_START = 1800000000;

	Require(ioe_policy_set_time(
		policy, UNIX_TIME_AT_START + static_cast<uint32_t>(Simulator::Now().GetSeconds())));
}

} // namespace

Fleet::Policy::Policy()
{
	Require(ioe_policy_init(&policy, storage.data.get(), storage.size));
	SetClock(&policy);
}

Fleet::Fleet(int64_t stream)
	: m_random(CreateObject<UniformRandomVariable>()), m_rng{Fill, PeekPointer(m_random)}
{
	m_random->SetStream(stream);
}

ioe_identity Fleet::IdentityOf(NodeNumber node)
{
	ioe_identity identity;

	Require(ioe_identity_init(&identity,
				  ("node-" + std::to_string(100000 + node).substr(1)).c_str()));
	identity.generation = 1;
	return identity;
}

const ioe_rng *Fleet::GetRng() const
{
	return &m_rng;
}

ioe_policy *Fleet::PolicyOf(NodeNumber gateway)
{
	ioe_policy *policy = &m_policies[gateway].policy;

	SetClock(policy);
	return policy;
}

bool Fleet::IsRevoked(const Label &label)
{
	const ioe_identity identity = IdentityOf(label.author);

	return ioe_policy_check(PolicyOf(label.gateway), &identity) == IOE_ERR_REVOKED;
}

} // namespace ioe
