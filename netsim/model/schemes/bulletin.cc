/* SPDX-License-Identifier: Apache-2.0 */

#include "schemes.h"

namespace ioe
{

Bulletin::Bulletin(Fleet &fleet, Scheme &scheme, const std::vector<NodeNumber> &revoked)
	: revokedCount(revoked.size())
{
	ioe_policy policy;
	Buffer entries;
	Buffer key;

	Require(ioe_policy_init(&policy, entries.data.get(), entries.size));
	Require(ioe_policy_set_time(&policy, UnixTime()));
	for (const NodeNumber node : revoked) {
		scheme.Revoke(&policy, node);
	}
	Require(ioe_bulletin_keygen(fleet.GetRng(), OUT(key), OUT(issuer),
				    scheme.GetBulletinSuite()));
	Require(ioe_bulletin_issue(&policy, fleet.GetRng(), OUT(bytes), key.data.get(), key.size,
				   1));
}

} // namespace ioe
