/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_TRAFFIC_H_
#define IOE_NETSIM_TRAFFIC_H_

#include <map>

#include <ns3/nstime.h>

#include "protection.h"

namespace ioe
{

/** A port that 6LoWPAN compresses to four bits. */
constexpr uint16_t READINGS_PORT = 0xf0b0;

/** What the applications of one run share: the scheme, its costs, and the observer's ledger. */
struct Traffic {
	std::unique_ptr<Protection> protection;
	ns3::Time protectCost;
	ns3::Time checkCost;
	ns3::Time firstCheckCost;

	/** Readings are random, so their bytes name them. */
	std::map<Bytes, ns3::Time> takenAt;
	size_t messageBytes = 0;
	std::map<Bytes, ns3::Time> latencies;
	uint32_t refused = 0;
	/** Accepted, although no sensor took such a reading. */
	uint32_t falseReadings = 0;
};

} // namespace ioe

#endif /* IOE_NETSIM_TRAFFIC_H_ */
