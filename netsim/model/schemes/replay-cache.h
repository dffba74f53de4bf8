/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_REPLAY_CACHE_H_
#define IOE_NETSIM_REPLAY_CACHE_H_

#include <ioe/transport.h>

#include "library.h"

namespace ioe
{

/** A gateway's. Its sensors know its epoch at once, with no announcement. */
class ReplayCache
{
public:
	ReplayCache()
	{
		Require(ioe_replay_create(&m_cache, m_slots.data(), m_slots.size(), nullptr,
					  IOE_EPOCH(1, 1)));
	}

	ioe_replay_cache *Get()
	{
		return &m_cache;
	}

	/** For one more reading. */
	uint64_t GetEpoch()
	{
		if (++m_made % READINGS_PER_EPOCH == 0) {
			Require(ioe_replay_advance(&m_cache));
		}
		return IOE_EPOCH(1, 1 + m_made / READINGS_PER_EPOCH);
	}

private:
	/** More than the largest study has nodes, and so readings in flight. */
	static constexpr size_t READINGS_PER_EPOCH = 6000;

	size_t m_made = 0;
	std::vector<ioe_replay_slot> m_slots =
		std::vector<ioe_replay_slot>(1 + 2 * READINGS_PER_EPOCH);
	ioe_replay_cache m_cache{};
};

} // namespace ioe

#endif /* IOE_NETSIM_REPLAY_CACHE_H_ */
