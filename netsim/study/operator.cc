/* SPDX-License-Identifier: Apache-2.0 */

#include "operator.h"

#include <algorithm>

#include "../model/gateway-application.h"

using namespace ns3;

namespace ioe
{

Operator::Operator(const Plan &plan, Deployment &deployment, Recorder &recorder)
	: m_plan(plan), m_deployment(deployment), m_recorder(recorder)
{
	After(plan.Duration("bulletin_at"), [this] { Revoke(); });
	After(plan.Duration("bulletin_every"), [this] { IssueRegularly(); });
	After(plan.Duration("rollover_at"), [this] {
		m_deployment.fleet->GetAuthority().BeginRollover(m_issued + 1);
		Issue();
		FinishRolloverOnceAllHaveRenewed();
	});
}

void Operator::After(const Time &delay, Action action) const
{
	if (!delay.IsStrictlyNegative() && Simulator::Now() + delay < m_plan.Duration("duration")) {
		Simulator::Schedule(delay, std::move(action));
	}
}

void Operator::Issue()
{
	const auto bulletin = std::make_shared<const Bulletin>(
		m_deployment.fleet->GetAuthority(), ++m_issued, m_revoked,
		static_cast<size_t>(m_plan.Number("bulletin_size")));

	m_recorder.BeginBulletin(bulletin->bytes.size());
	for (FleetApplication *application : m_deployment.applications) {
		if (auto *gateway = dynamic_cast<GatewayApplication *>(application)) {
			gateway->Obey(bulletin);
		}
	}
}

void Operator::IssueRegularly()
{
	Issue();
	After(m_plan.Duration("bulletin_every"), [this] { IssueRegularly(); });
}

void Operator::Revoke()
{
	const size_t members = m_plan.members.size();

	for (size_t i = 0; i < members + static_cast<size_t>(m_plan.Number("also_revoked")); i++) {
		if (i >= members || m_plan.members[i].role == "revoked") {
			m_revoked.push_back(i);
		}
	}
	Issue();
}

/**
 * It looks once a day, and waits for every node that is not revoked. A dead node can thus keep a
 * rollover open.
 */
void Operator::FinishRolloverOnceAllHaveRenewed()
{
	After(Days(1), [this] {
		Authority &authority = m_deployment.fleet->GetAuthority();

		for (size_t i = 0; i < m_plan.members.size(); i++) {
			if (m_plan.members[i].role != "gateway" &&
			    !std::ranges::binary_search(m_revoked, i) &&
			    !authority.HasRenewedSinceRollover(i)) {
				FinishRolloverOnceAllHaveRenewed();
				return;
			}
		}
		authority.FinishRollover();
		Issue();
	});
}

} // namespace ioe
