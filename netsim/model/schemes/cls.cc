/* SPDX-License-Identifier: Apache-2.0 */

#include "replay-cache.h"
#include "schemes.h"
#include "session-scheme.h"

using namespace ns3;

namespace ioe
{

namespace
{

class Cls : public SessionScheme
{
public:
	Cls(Fleet &fleet, unsigned int suite, bool inSessions)
		: SessionScheme(fleet), m_inSessions(inSessions)
	{
		Buffer master;
		Buffer authority;

		Require(ioe_cls_setup(fleet.GetRng(), OUT(master), OUT(authority),
				      static_cast<ioe_cls_suite>(suite)));
		m_master = master.Get();
		m_authority = authority.Get();
	}

	Bytes Enrol(const Message &message) override
	{
		const ioe_identity identity = Fleet::IdentityOf(message.label.author);
		Device &device = m_devices[message.label.author];
		Buffer secret;
		Buffer output;

		if (message.label.step == 0) {
			Require(ioe_cls_request(m_fleet.GetRng(), OUT(secret), OUT(output),
						IN(m_authority), identity.name, identity.name_len));
			device.pending = secret.Get();
		} else if (message.label.step == 1) {
			Require(ioe_cls_issue(m_fleet.GetRng(), OUT(output), IN(m_master),
					      IN(message.bytes), &identity));
		} else {
			Require(ioe_cls_accept(OUT(secret), IN(device.pending), IN(message.bytes)));
			Require(ioe_cls_signer_load(&device.signer, secret.data.get(),
						    secret.size));
			return {};
		}
		return output.Get();
	}

	Turn Read(const Message &message) override
	{
		if (m_inSessions) {
			return SessionScheme::Read(message);
		}

		const Label &label = message.label;
		ReplayCache &cache = m_caches[label.gateway];
		ioe_identity sender;
		Buffer output;
		const int error =
			label.step == 0
				? ioe_reading_sign(&m_devices.at(label.author).signer,
						   m_fleet.GetRng(), OUT(output), cache.GetEpoch(),
						   label.counter, NO_AD, IN(message.bytes))
				: ioe_reading_verify(VerifierOf(label.gateway), cache.Get(),
						     &sender, OUT(output), NO_AD,
						     IN(message.bytes));

		return {OutcomeOf(error), error == 0 ? output.Get() : Bytes()};
	}

	uint8_t GetNamingStep() const override
	{
		return 3;
	}

private:
	struct Device {
		Bytes pending;
		ioe_cls_signer signer;
	};

	ioe_cls_verifier *VerifierOf(NodeNumber gateway)
	{
		const auto [place, isNew] = m_verifiers.try_emplace(gateway);

		if (isNew) {
			Require(ioe_cls_verifier_load(&place->second, m_fleet.PolicyOf(gateway),
						      nullptr, 0, IN(m_authority)));
		}
		return &place->second;
	}

	void Begin(ioe_handshake *handshake, const Label &label) override
	{
		if (label.step == 0) {
			const Bytes name = NameOf(label.gateway);

			Require(ioe_cls_connect(handshake, &m_devices.at(label.author).signer,
						VerifierOf(ALL_NODES), m_fleet.GetRng(), IN(name),
						NO_AD));
			return;
		}
		if (m_devices.count(label.gateway) == 0) {
			EnrolAtOnce(label.gateway, label.gateway);
		}
		Require(ioe_cls_listen(handshake, &m_devices.at(label.gateway).signer,
				       VerifierOf(label.gateway), m_fleet.GetRng(), NO_AD));
	}

	bool m_inSessions;
	Bytes m_master;
	Bytes m_authority;
	std::map<NodeNumber, Device> m_devices;
	std::map<NodeNumber, ioe_cls_verifier> m_verifiers;
	std::map<NodeNumber, ReplayCache> m_caches;
};

} // namespace

SchemePointer CreateCls(Fleet &fleet, unsigned int suite, bool inSessions)
{
	return std::make_unique<Cls>(fleet, suite, inSessions);
}

} // namespace ioe
