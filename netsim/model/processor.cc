/* SPDX-License-Identifier: Apache-2.0 */

#include "processor.h"

#include <ns3/simulator.h>

namespace ioe
{

Processor::Processor(const ns3::Ptr<NodeEnergyModel> &energy) : m_energy(energy)
{
}

void Processor::Run(const ns3::Time &cost, std::function<void()> done)
{
	m_jobs.push_back({cost, std::move(done)});
	if (m_jobs.size() == 1) {
		StartNext();
	}
}

void Processor::StartNext()
{
	m_energy->SetProcessorBusy(!m_jobs.empty());
	if (!m_jobs.empty()) {
		ns3::Simulator::Schedule(m_jobs.front().cost, &Processor::Finish, this);
	}
}

void Processor::Finish()
{
	m_jobs.front().done();
	m_jobs.pop_front();
	StartNext();
}

} // namespace ioe
