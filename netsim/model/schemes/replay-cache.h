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

	/** Begins the next one if this one is full. */
	uint64_t GetEpoch()
	{
		uint64_t epoch = 0;
		size_t room = 0;

		Require(ioe_replay_status(&m_cache, &epoch, &room));
		if (room == 0) {
			Require(ioe_replay_advance(&m_cache));
			epoch++;
		}
		return epoch;
	}

private:
	/** Each of two epochs has one for every node of the largest study. */
	std::vector<ioe_replay_slot> m_slots = std::vector<ioe_replay_slot>(16384);
	ioe_replay_cache m_cache{};
};

} // namespace ioe

#endif /* IOE_NETSIM_REPLAY_CACHE_H_ */
