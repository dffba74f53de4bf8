/* SPDX-License-Identifier: Apache-2.0 */

/* The schemes whose messages a node makes and routes by itself, once it has their keys. */

#include <ioe/idka.h>

#include "schemes.h"

using namespace ns3;

namespace ioe
{

namespace
{

class Cls : public Scheme
{
public:
	Cls(Fleet &fleet, bool inSessions) : Scheme(fleet), m_inSessions(inSessions)
	{
	}

	Bytes Enrol(const Message &message) override
	{
		const Label &label = message.label;

		return m_fleet.Enrol(m_fleet.Sensor(label), label.author, label.step,
				     message.bytes);
	}

	Turn Read(const Message &message) override
	{
		Device &device = m_fleet.Side(message.label);

		if (message.label.step == 1) {
			return device.Receive(message.label.author, message.bytes);
		}
		return m_inSessions ? device.SendPrivate(message.bytes)
				    : device.SendReading(message.bytes);
	}

	Turn Shake(const Message &message) override
	{
		const Label &label = message.label;
		const NodeNumber source = label.step % 2 == 0 ? label.gateway : label.author;
		Device &device = m_fleet.Side(label);

		return label.step == 0 ? device.Connect() : device.Receive(source, message.bytes);
	}

	uint8_t GetNamingStep() const override
	{
		return 3;
	}

private:
	bool m_inSessions;
};

class Idka : public Cls
{
public:
	explicit Idka(Fleet &fleet) : Cls(fleet, true)
	{
		Require(ioe_idka_setup(fleet.GetRng(), m_master.data()));
	}

	Bytes Enrol(const Message &message) override
	{
		const Label &label = message.label;
		Device &sensor = m_fleet.Sensor(label);
		const Device &gateway = m_fleet.Gateway(label);

		if (label.step < 2) {
			return label.step == 0 ? NameOf(label.author)
					       : Extract(IOE_IDKA_NODE, label.author);
		}
		sensor.keys.idka_node = IOE_HANDLE_IDKA_NODE;
		sensor.Give(IOE_HANDLE_IDKA_NODE, message.bytes);
		if (!gateway.Holds(IOE_HANDLE_IDKA_SERVER)) {
			gateway.Give(IOE_HANDLE_IDKA_SERVER,
				     Extract(IOE_IDKA_SERVER, label.gateway));
		}
		return {};
	}

	uint8_t GetNamingStep() const override
	{
		return 1;
	}

private:
	Bytes Extract(ioe_idka_role role, NodeNumber node) const
	{
		const ioe_identity identity = IdentityOf(node);
		Buffer key;

		Require(ioe_idka_extract(OUT(key), IN(m_master), role, &identity));
		return key.Get();
	}

	Bytes m_master = Bytes(IOE_IDKA_MASTER_KEY_SIZE);
};

class Gsc : public Scheme
{
public:
	explicit Gsc(Fleet &fleet) : Scheme(fleet)
	{
		Require(ioe_gsc_setup(fleet.GetRng(), m_manager.data(), m_groupKey.data()));
		Require(ioe_gsc_receiver_keygen(fleet.GetRng(), m_receiver.data(),
						m_destination.data()));
	}

	Bytes Enrol(const Message &message) override
	{
		const Label &label = message.label;

		if (label.step < 2) {
			return label.step == 0 ? NameOf(label.author) : MemberOf(label.author).key;
		}
		m_fleet.Sensor(label).Give(IOE_HANDLE_MEMBER, message.bytes);
		m_fleet.Sensor(label).Give(IOE_HANDLE_DESTINATION, m_destination);
		m_fleet.Gateway(label).Give(IOE_HANDLE_RECEIVER, m_receiver);
		m_fleet.Gateway(label).Give(IOE_HANDLE_GROUP, m_groupKey);
		return {};
	}

	Turn Read(const Message &message) override
	{
		Device &device = m_fleet.Side(message.label);
		Buffer output;

		if (message.label.step == 1) {
			return device.Receive(message.label.author, message.bytes);
		}
		// A node would hand it to a forwarder, which studies leave out.
		return TurnOf(ioe_service_signcrypt_reading(&device.service, IOE_HANDLE_MEMBER,
							    IOE_HANDLE_DESTINATION, 1, OUT(output),
							    {}, SpanOf(message.bytes)),
			      output);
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

	const Member &MemberOf(NodeNumber node)
	{
		const auto [place, isNew] = m_members.try_emplace(node);
		const ioe_identity identity = IdentityOf(node);

		if (isNew) {
			Require(ioe_gsc_join(m_fleet.GetRng(), place->second.key.data(),
					     place->second.rosterEntry.data(), IN(m_manager),
					     &identity));
		}
		return place->second;
	}

	Bytes m_manager = Bytes(IOE_GSC_MANAGER_KEY_SIZE);
	Bytes m_groupKey = Bytes(IOE_GSC_GROUP_KEY_SIZE);
	Bytes m_receiver = Bytes(IOE_GSC_RECEIVER_KEY_SIZE);
	Bytes m_destination = Bytes(IOE_GSC_DESTINATION_KEY_SIZE);
	std::map<NodeNumber, Member> m_members;
};

} // namespace

SchemePointer CreateCarried(Fleet &fleet, const std::string &family, bool inSessions)
{
	if (family == "idka") {
		return std::make_unique<Idka>(fleet);
	}
	if (family == "gsc") {
		return std::make_unique<Gsc>(fleet);
	}
	return std::make_unique<Cls>(fleet, inSessions);
}

} // namespace ioe
