/* SPDX-License-Identifier: Apache-2.0 */

#include "replay-cache.h"
#include "schemes.h"

using namespace ns3;

namespace ioe
{

namespace
{

class Gsc : public Scheme
{
public:
	explicit Gsc(Fleet &fleet) : Scheme(fleet)
	{
		Require(ioe_gsc_setup(fleet.GetRng(), m_manager.data(), m_groupKey.data()));
	}

	Bytes Enrol(const Message &message) override
	{
		const NodeNumber node = message.label.author;

		if (message.label.step < 2) {
			return message.label.step == 0 ? NameOf(node) : MemberOf(node).key;
		}
		Require(ioe_gsc_member_load(&m_loaded[node], IN(message.bytes)));
		return {};
	}

	Turn Read(const Message &message) override
	{
		Receiver &receiver = ReceiverOf(message.label.gateway);
		Buffer output;
		const int error =
			message.label.step == 0
				? ioe_reading_signcrypt(
					  &m_loaded.at(message.label.author), m_fleet.GetRng(),
					  OUT(output), receiver.cache.GetEpoch(),
					  &receiver.destination, 1, NO_AD, IN(message.bytes))
				: ioe_reading_unsigncrypt(&receiver.group, receiver.cache.Get(),
							  OUT(output), IN(receiver.key), NO_AD,
							  IN(message.bytes));

		return {OutcomeOf(error), error == 0 ? output.Get() : Bytes()};
	}

	void Revoke(ioe_policy *policy, NodeNumber node) override
	{
		Bytes revocation(IOE_GSC_REVOCATION_SIZE);
		const Bytes &entry = MemberOf(node).rosterEntry;
		ioe_gsc_group group;

		Scheme::Revoke(policy, node);
		Require(ioe_gsc_revoke(revocation.data(), IN(entry)));
		Require(ioe_gsc_group_load(&group, policy, IN(m_groupKey)));
		Require(ioe_gsc_group_revoke(&group, IN(revocation)));
	}

private:
	struct Member {
		Bytes key = Bytes(IOE_GSC_MEMBER_KEY_SIZE);
		Bytes rosterEntry = Bytes(IOE_GSC_ROSTER_ENTRY_SIZE);
	};
	struct Receiver {
		Bytes key = Bytes(IOE_GSC_RECEIVER_KEY_SIZE);
		ioe_gsc_destination destination{};
		ioe_gsc_group group{};
		ReplayCache cache;
	};

	const Member &MemberOf(NodeNumber node)
	{
		const auto [place, isNew] = m_members.try_emplace(node);
		const ioe_identity identity = Fleet::IdentityOf(node);

		if (isNew) {
			Require(ioe_gsc_join(m_fleet.GetRng(), place->second.key.data(),
					     place->second.rosterEntry.data(), IN(m_manager),
					     &identity));
		}
		return place->second;
	}

	Receiver &ReceiverOf(NodeNumber gateway)
	{
		const auto [place, isNew] = m_receivers.try_emplace(gateway);
		Receiver &receiver = place->second;
		Bytes destination(IOE_GSC_DESTINATION_KEY_SIZE);

		if (isNew) {
			Require(ioe_gsc_receiver_keygen(m_fleet.GetRng(), receiver.key.data(),
							destination.data()));
			Require(ioe_gsc_destination_load(&receiver.destination, IN(destination)));
			Require(ioe_gsc_group_load(&receiver.group, m_fleet.PolicyOf(gateway),
						   IN(m_groupKey)));
		}
		return receiver;
	}

	Bytes m_manager = Bytes(IOE_GSC_MANAGER_KEY_SIZE);
	Bytes m_groupKey = Bytes(IOE_GSC_GROUP_KEY_SIZE);
	std::map<NodeNumber, Member> m_members;
	std::map<NodeNumber, ioe_gsc_member> m_loaded;
	std::map<NodeNumber, Receiver> m_receivers;
};

} // namespace

SchemePointer CreateGsc(Fleet &fleet)
{
	return std::make_unique<Gsc>(fleet);
}

} // namespace ioe
