/* SPDX-License-Identifier: Apache-2.0 */

#include <ioe/pqid.h>

#include "counters.h"
#include "schemes.h"
#include "session-scheme.h"

using namespace ns3;

namespace ioe
{

namespace
{

/** pqid, cid and lpqs. Without sessions, each reading has a pqid signature. */
class Login : public SessionScheme
{
public:
	Login(Fleet &fleet, unsigned int suite, bool inSessions)
		: SessionScheme(fleet), m_suite(suite), m_inSessions(inSessions)
	{
		Buffer master;
		Buffer authority;

		Require(ioe_login_setup(fleet.GetRng(), OUT(master), OUT(authority),
					static_cast<ioe_login_suite>(suite)));
		m_master = master.Get();
		m_authority = authority.Get();
	}

	Bytes Enrol(const Message &message) override
	{
		const ioe_identity identity = Fleet::IdentityOf(message.label.author);
		const ioe_login_context context = ContextOf(ALL_NODES);
		const Provider &provider = ProviderOf(message.label.gateway);
		Client &client = m_clients[message.label.author];
		Buffer secret;
		Buffer output;

		if (message.label.step == 0) {
			Require(ioe_login_request(&context, OUT(secret), OUT(output),
						  IN(provider.pinned), &identity));
			client.pending = secret.Get();
		} else if (message.label.step == 1) {
			Require(ioe_login_issue(&context, OUT(output), IN(m_master),
						IN(message.bytes), &identity));
		} else {
			Require(ioe_login_accept(OUT(secret), IN(client.pending),
						 IN(message.bytes)));
			client.key = secret.Get();
			return {};
		}
		return output.Get();
	}

	Turn Shake(const Message &message) override
	{
		const Label &label = message.label;
		const ioe_login_context context =
			ContextOf(label.step % 2 == 0 ? ALL_NODES : label.gateway);
		Provider &provider = ProviderOf(label.gateway);
		Client &client = m_clients.at(label.author);
		ioe_login *side = &client.sides[label.step % 2];
		ioe_identity peer;
		Buffer output;
		int error = 0;

		if (label.step == 0) {
			error = ioe_login_start(side, &context, OUT(output), IN(client.key),
						IN(provider.pinned), NO_AD, nullptr, 0);
		} else if (label.step == 1) {
			error = ioe_login_validate(side, &context, &provider.cache, OUT(output),
						   IN(provider.key), NO_AD, IN(message.bytes));
		} else if (label.step == 2) {
			output.size = IOE_LOGIN_CONFIRMATION_SIZE;
			error = ioe_login_confirm(side, &context, SessionFor(label),
						  output.data.get(), IN(client.key),
						  IN(message.bytes));
		} else {
			error = ioe_login_admit(side, SessionFor(label), &peer, OUT(output),
						IN(message.bytes));
		}
		return {OutcomeOf(error), error == 0 ? output.Get() : Bytes()};
	}

	Turn Read(const Message &message) override
	{
		if (m_inSessions) {
			return SessionScheme::Read(message);
		}
		return message.label.step == 0 ? Sign(message) : Verify(message);
	}

	unsigned int GetBulletinSuite() const override
	{
		return m_suite < IOE_CID_CSIDH512 ? m_suite : Scheme::GetBulletinSuite();
	}

private:
	struct Client {
		Bytes pending;
		Bytes key;
		std::array<ioe_login, 2> sides;
	};
	struct Provider {
		Bytes key;
		Bytes pinned;
		std::vector<ioe_login_slot> slots =
			std::vector<ioe_login_slot>(IOE_LOGIN_SLOTS_MAX);
		ioe_login_cache cache{};
	};

	ioe_login_context ContextOf(NodeNumber gateway)
	{
		return {m_fleet.GetRng(), m_fleet.PolicyOf(gateway), nullptr};
	}

	Provider &ProviderOf(NodeNumber gateway)
	{
		// No hello is stale for having waited in a queue.
		constexpr uint32_t WINDOW_SECONDS = 6 * 3600;
		const auto [place, isNew] = m_providers.try_emplace(gateway);
		Provider &provider = place->second;

		if (isNew) {
			const ioe_identity identity = Fleet::IdentityOf(gateway);
			const ioe_login_context context = ContextOf(gateway);
			Buffer key;
			Buffer pinned;

			Require(ioe_login_provider_keygen(&context, OUT(key), OUT(pinned),
							  IN(m_master), &identity));
			Require(ioe_login_cache_init(&provider.cache, provider.slots.data(),
						     provider.slots.size(), WINDOW_SECONDS));
			provider.key = key.Get();
			provider.pinned = pinned.Get();
		}
		return provider;
	}

	Turn Sign(const Message &message)
	{
		Bytes bytes = Counters::WithHeader(message);
		Buffer signature;

		Require(ioe_pqid_sign(m_fleet.GetRng(), OUT(signature),
				      IN(m_clients.at(message.label.author).key), 0, NO_AD,
				      IN(bytes)));
		m_signatureSize = signature.size;
		bytes.insert(bytes.begin(), signature.data.get(),
			     signature.data.get() + signature.size);
		return {Outcome::ACCEPTED, bytes};
	}

	Turn Verify(const Message &message)
	{
		const Bytes content(&message.bytes[m_signatureSize],
				    message.bytes.data() + message.bytes.size());
		ioe_identity signer;
		uint32_t time = 0;
		const int error =
			ioe_pqid_verify(nullptr, &signer, &time, IN(m_authority),
					message.bytes.data(), m_signatureSize, NO_AD, IN(content));

		return error == 0 ? m_counters.Judge(m_fleet, message.label, content)
				  : Turn{OutcomeOf(error), {}};
	}

	unsigned int m_suite;
	bool m_inSessions;
	Bytes m_master;
	Bytes m_authority;
	size_t m_signatureSize = 0;
	Counters m_counters;
	std::map<NodeNumber, Client> m_clients;
	std::map<NodeNumber, Provider> m_providers;
};

} // namespace

SchemePointer CreateLogin(Fleet &fleet, unsigned int suite, bool inSessions)
{
	return std::make_unique<Login>(fleet, suite, inSessions);
}

} // namespace ioe
