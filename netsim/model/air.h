/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_AIR_H_
#define IOE_NETSIM_AIR_H_

#include <ns3/mobility-model.h>
#include <ns3/node-container.h>
#include <ns3/propagation-loss-model.h>

#include "message.h"
#include "type-builder.h"

namespace ioe
{

/**
 * Decides propagation for every link. A signal is given as its margin: the decibels by which it
 * exceeds the sensitivity of the link's receiver. The mean margin is zero at the range. An Audience
 * finds the nodes that a signal may reach.
 *
 * Distance is ns-3's LogDistancePropagationLossModel. Shadowing is normal in dB, and a pair of
 * nodes keeps its value for the run, even if they move. Fading is ns-3's
 * NakagamiPropagationLossModel.
 */
class Air : public ns3::Object
{
public:
	static ns3::TypeId GetTypeId();

	/** Each node has its MobilityModel. It takes 1 + 2 n streams for n nodes. */
	void Attach(const ns3::NodeContainer &nodes, int64_t stream);

	/** By distance and shadowing, as the nodes stand now. It is the same both ways. */
	double GetMeanMarginDb(NodeNumber from, NodeNumber to) const;
	/** One packet's margin. Each call draws afresh, from a stream of the receiver's. */
	double Fade(double meanMarginDb, NodeNumber to) const;
	/** The chance that a packet's margin, once faded, is zero or more. */
	double GetChance(double meanMarginDb) const;
	/** Fading adds more than this to under one packet in 10,000. */
	double GetFadingHeadroomDb() const;
	/** No two nodes that are farther apart have that mean margin. */
	double GetReachMetres(double meanMarginDb) const;

	const ns3::Ptr<ns3::MobilityModel> &GetMobility(NodeNumber node) const;
	/** Whether it has any model but ConstantPositionMobilityModel. */
	bool Moves(NodeNumber node) const;
	size_t GetNodeCount() const;

private:
	struct Place {
		ns3::Ptr<ns3::MobilityModel> mobility;
		bool moves;
		ns3::Ptr<ns3::PropagationLossModel> fading;
	};

	double GetShadowDb(NodeNumber one, NodeNumber other) const;

	double m_rangeMetres = 0;
	double m_lossExponent = 0;
	double m_fadingShape = 0;
	double m_shadowingDb = 0;

	std::vector<Place> m_places;
	ns3::Ptr<ns3::LogDistancePropagationLossModel> m_distanceLoss;
	uint64_t m_shadowKey = 0;
};

} // namespace ioe

#endif /* IOE_NETSIM_AIR_H_ */
