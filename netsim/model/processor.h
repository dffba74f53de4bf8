/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_PROCESSOR_H_
#define IOE_NETSIM_PROCESSOR_H_

#include <deque>
#include <functional>

#include "node-energy-model.h"

namespace ioe
{

/** One core. The host computes at once; this makes the result wait as long as the chip would. */
class Processor
{
public:
	explicit Processor(const ns3::Ptr<NodeEnergyModel> &energy);

	/** Calls `done` after the earlier jobs and `cost` more. */
	void Run(const ns3::Time &cost, std::function<void()> done);

private:
	struct Job {
		ns3::Time cost;
		std::function<void()> done;
	};

	void StartNext();
	void Finish();

	ns3::Ptr<NodeEnergyModel> m_energy;
	std::deque<Job> m_jobs;
};

} // namespace ioe

#endif /* IOE_NETSIM_PROCESSOR_H_ */
