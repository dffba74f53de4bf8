/* SPDX-License-Identifier: Apache-2.0 */

#include "deployment.h"

#include <sstream>

using namespace ns3;

namespace ioe
{

namespace
{

template <typename T, size_t N> std::array<T, N> NumbersIn(const std::string &text)
{
	std::istringstream in(text);
	std::array<T, N> numbers{};

	for (T &each : numbers) {
		in >> each;
	}
	return numbers;
}

SchemePointer CreateReal(Fleet &fleet, const Plan &plan, bool inSessions)
{
	const std::string &family = plan.Text("family");

	if (family == "login") {
		return CreateLogin(fleet, static_cast<unsigned int>(plan.Number("suite")),
				   inSessions);
	}
	return family == "registered" ? LoadRegistered(fleet, plan.Text("code"))
				      : CreateCarried(fleet, family, inSessions);
}

SchemePointer CreateScheme(Deployment &deployment, const Plan &plan)
{
	if (plan.Text("family") == "declared") {
		return CreateDeclared(
			*deployment.fleet,
			{NumbersIn<size_t, Scheme::ENROLMENT_STEPS>(plan.Text("sizes.enrolment")),
			 NumbersIn<size_t, Scheme::HANDSHAKE_STEPS>(plan.Text("sizes.handshake")),
			 static_cast<size_t>(plan.Number("overhead")),
			 plan.Number("authenticates") != 0});
	}

	SchemePointer real = CreateReal(*deployment.fleet, plan, deployment.hasHandshake);

	if (plan.Number("computes") != 0) {
		return real;
	}
	return Imitate(*deployment.fleet, std::move(real), deployment.hasHandshake,
		       deployment.payloadSize);
}

} // namespace

void Deploy(Deployment &deployment, const Plan &plan)
{
	const std::array names = {"reading", "handshake", "enrolment", "bulletin"};
	std::vector<NodeNumber> revoked;

	for (size_t exchange = 0; exchange < names.size(); exchange++) {
		const auto seconds = NumbersIn<double, Scheme::HANDSHAKE_STEPS>(
			plan.Text(std::string("costs.") + names[exchange]));

		std::transform(seconds.begin(), seconds.end(), deployment.costs[exchange].begin(),
			       [](double each) { return Seconds(each); });
	}
	deployment.firstCheckCost = plan.Duration("costs.first_check");
	deployment.costPerRevoked = plan.Duration("costs.per_revoked");
	deployment.hasHandshake = plan.Number("has_handshake") != 0;
	deployment.payloadSize = static_cast<size_t>(plan.Number("payload"));
	deployment.fleet = std::make_unique<Fleet>(
		0, plan.Text("family") == "cls" ? plan.Number("suite") : IOE_CLS_P256);
	deployment.scheme = CreateScheme(deployment, plan);
	if (plan.Number("bulletin_at") < 0) {
		return;
	}
	// Those past the members are revoked devices that take no part.
	for (size_t i = 0;
	     i < plan.members.size() + static_cast<size_t>(plan.Number("also_revoked")); i++) {
		if (i >= plan.members.size() || plan.members[i].role == "revoked") {
			revoked.push_back(i);
		}
	}
	deployment.bulletin =
		std::make_unique<Bulletin>(*deployment.fleet, *deployment.scheme, revoked);
}

} // namespace ioe
