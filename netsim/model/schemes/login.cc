/* SPDX-License-Identifier: Apache-2.0 */

#include <ioe/pqid.h>

#include "counters.h"
#include "schemes.h"

using namespace ns3;

namespace ioe
{

namespace
{

/**
 * pqid, cid and lpqs, which a node does not carry, so they go straight to the key stores. Without
 * sessions, each reading has a pqid signature.
 */
class Login : public Scheme
{
public:
	Login(Fleet &fleet, unsigned int suite, bool inSessions)
		: Scheme(fleet), m_suite(suite), m_inSessions(inSessions)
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
		// The rest of the identity: generation 1, no rights and no expiry.
		static const Bytes rest = {0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0};
		const Label &label = message.label;
		const ioe_identity identity = IdentityOf(label.author);
		const ioe_service *sensor = &m_fleet.Sensor(label).service;
		const ioe_login_context context = {m_fleet.GetRng(), nullptr, nullptr};
		Buffer output;

		if (label.step == 0) {
			m_fleet.Sensor(label).Give(IOE_HANDLE_PROVIDER, ProviderOf(label));
			Require(ioe_service_enrol_begin(
				sensor, IOE_HANDLE_LOGIN_KEY, IOE_HANDLE_PROVIDER, OUT(output),
				SpanOf(NameOf(label.author)), SpanOf(rest)));
		} else if (label.step == 1) {
			Require(ioe_login_issue(&context, OUT(output), IN(m_master),
						IN(message.bytes), &identity));
		} else {
			Require(ioe_service_enrol_finish(sensor, IOE_HANDLE_LOGIN_KEY,
							 SpanOf(message.bytes)));
			return {};
		}
		return output.Get();
	}

	Turn Read(const Message &message) override
	{
		const Label &label = message.label;
		const ioe_service *device = &m_fleet.Side(label).service;
		const uint32_t channel = m_channels[label.author][label.step].session;
		const ioe_bytes bytes = SpanOf(message.bytes);
		Buffer output;

		if (!m_inSessions) {
			return label.step == 0 ? Sign(device, message) : Verify(device, message);
		}
		return TurnOf(label.step == 0 ? ioe_service_seal(device, KEYS[0], channel,
								 OUT(output), {}, bytes)
					      : ioe_service_open(device, KEYS[1], channel, nullptr,
								 OUT(output), {}, bytes),
			      output);
	}

	Turn Shake(const Message &message) override
	{
		const Label &label = message.label;
		const ioe_service *device = &m_fleet.Side(label).service;
		const ioe_handle key = KEYS[label.step % 2];
		Channels &channels = m_channels[label.author][label.step % 2];
		const auto close = [=](uint32_t channel) {
			Require(channel != 0 ? ioe_service_close(device, key, channel) : 0);
		};
		Buffer output;

		if (label.step < 2) {
			close(std::exchange(channels.handshake, 0));
		}
		if (label.step == 0) {
			return TurnOf(ioe_service_connect(device, key, IOE_HANDLE_PROVIDER,
							  &channels.handshake, OUT(output), {}, {}),
				      output);
		}
		if (label.step == 1) {
			Require(ioe_service_listen(device, key, 0, &channels.handshake, {}));
		}

		const int error = ioe_service_handshake(device, key, channels.handshake, nullptr,
							OUT(output), {}, SpanOf(message.bytes));

		if (error == 0 && label.step >= 2) {
			close(std::exchange(channels.session,
					    std::exchange(channels.handshake, 0)));
		}
		return TurnOf(error, output);
	}

	unsigned int GetBulletinSuite() const override
	{
		return m_suite < IOE_CID_CSIDH512 ? m_suite : Scheme::GetBulletinSuite();
	}

private:
	struct Channels {
		uint32_t handshake = 0;
		uint32_t session = 0;
	};

	/** The sensor's, and the gateway's. */
	static constexpr std::array<ioe_handle, 2> KEYS = {IOE_HANDLE_LOGIN_KEY,
							   IOE_HANDLE_PROVIDER_KEY};

	/** What the sensors of a gateway pin. The first call gives that its keys. */
	const Bytes &ProviderOf(const Label &label)
	{
		const ioe_identity identity = IdentityOf(label.gateway);
		const ioe_login_context context = {m_fleet.GetRng(), nullptr, nullptr};
		Buffer key;
		Buffer pinned;

		if (m_providers.count(label.gateway) == 0) {
			Require(ioe_login_provider_keygen(&context, OUT(key), OUT(pinned),
							  IN(m_master), &identity));
			m_fleet.Gateway(label).Give(IOE_HANDLE_PROVIDER_KEY, key.Get());
			m_fleet.Gateway(label).Give(IOE_HANDLE_LOGIN_AUTHORITY, m_authority);
			m_providers[label.gateway] = pinned.Get();
		}
		return m_providers[label.gateway];
	}

	Turn Sign(const ioe_service *device, const Message &message)
	{
		Bytes bytes = Counters::WithHeader(message);
		Buffer signature;

		Require(ioe_service_sign_dated(device, IOE_HANDLE_LOGIN_KEY, OUT(signature), 0, {},
					       SpanOf(bytes)));
		m_signatureSize = signature.size;
		bytes.insert(bytes.begin(), signature.data.get(),
			     signature.data.get() + signature.size);
		return {Outcome::ACCEPTED, bytes};
	}

	Turn Verify(const ioe_service *device, const Message &message)
	{
		const Bytes content(&message.bytes[m_signatureSize],
				    message.bytes.data() + message.bytes.size());
		const int error = ioe_service_verify_dated(
			device, IOE_HANDLE_LOGIN_AUTHORITY, nullptr, nullptr,
			{message.bytes.data(), m_signatureSize}, {}, SpanOf(content));

		return error == 0 ? m_counters.Judge(m_fleet, message.label, content)
				  : Turn{OutcomeOf(error), {}};
	}

	unsigned int m_suite;
	bool m_inSessions;
	Bytes m_master;
	Bytes m_authority;
	size_t m_signatureSize = 0;
	Counters m_counters;
	std::map<NodeNumber, Bytes> m_providers;
	/** By sensor: its own, and its gateway's. */
	std::map<NodeNumber, std::array<Channels, 2>> m_channels;
};

} // namespace

SchemePointer CreateLogin(Fleet &fleet, unsigned int suite, bool inSessions)
{
	return std::make_unique<Login>(fleet, suite, inSessions);
}

} // namespace ioe
