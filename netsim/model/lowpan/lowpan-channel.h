/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_LOWPAN_CHANNEL_H_
#define IOE_NETSIM_LOWPAN_CHANNEL_H_

#include <deque>
#include <map>

#include <ns3/lr-wpan-error-model.h>

#include "../air.h"

namespace ioe
{

/**
 * One 802.15.4 channel at 2.4 GHz. ns-3's own gives every packet to every radio. Here a packet is
 * for one node, and is only noted, so that the nodes which sense or receive nearby can find it.
 * ns-3's LrWpanErrorModel gives the errors, from the noise and all that overlaps.
 */
class LowpanChannel
{
public:
	struct Signal {
		NodeNumber sender;
		ns3::Time start;
		ns3::Time end;
	};
	struct Chances {
		double alone;
		double amongOthers;
	};

	explicit LowpanChannel(const ns3::Ptr<Air> &air);

	static ns3::Time GetAirTime(size_t frameSize);

	/** A frame that begins now. */
	Signal Start(NodeNumber sender, size_t frameSize);
	/** Whether all that the node hears now is together below its sensitivity. */
	bool IsClear(NodeNumber node) const;
	/** Of a signal that has just ended being received without an error. */
	Chances GetChances(const Signal &signal, double marginDb, NodeNumber receiver,
			   const ns3::Time &listeningSince) const;

private:
	using Cell = std::pair<int64_t, int64_t>;
	using Signals = std::multimap<Cell, Signal>;

	Cell GetCell(NodeNumber node) const;
	/**
	 * Whether `suffices(signal, power)` holds for any that the node heard after `since`, but
	 * for its own and those of `except`. A power is a multiple of the sensitivity.
	 */
	template <typename Test>
	bool HearsAny(NodeNumber node, NodeNumber except, const ns3::Time &since,
		      Test suffices) const;
	double GetChance(double power, double interference, const ns3::Time &duration) const;

	ns3::Ptr<Air> m_air;
	ns3::Ptr<ns3::lrwpan::LrWpanErrorModel> m_errors;
	double m_faintestDb;
	double m_cellMetres;
	Signals m_signals;
	std::deque<Signals::iterator> m_byAge;
};

} // namespace ioe

#endif /* IOE_NETSIM_LOWPAN_CHANNEL_H_ */
