/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_BULLETIN_H_
#define IOE_NETSIM_BULLETIN_H_

#include <span>

#include "authority.h"

extern "C" {
#include "schemes/gsc/periods.h"
}

namespace ioe
{

/**
 * A bulletin, and the lists that gateways get beside it. It has the size of a real authority's that
 * has no root.
 */
class Bulletin
{
public:
	/** Names that do not fit the devices' size go into a tree. */
	Bulletin(Authority &authority, uint32_t number, const std::vector<uint32_t> &revoked,
		 size_t sizeMax);
	Bulletin(const Bulletin &) = delete;

	void LendTree(ioe_policy *policy) const;
	/** A proof or a login key, or nothing. */
	Bytes Answer(const ioe_question &question) const;

	const uint32_t number;
	/** The numbers past the last node's are of devices that take no part. */
	const std::vector<uint32_t> revoked;
	Bytes bytes;

private:
	void GrowTree();

	Authority::Records m_annexes;
	std::vector<ioe_tree_name> m_names;
	Bytes m_hashes;
	ioe_tree m_tree{};
};

} // namespace ioe

#endif /* IOE_NETSIM_BULLETIN_H_ */
