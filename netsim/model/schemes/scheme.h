/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_SCHEME_H_
#define IOE_NETSIM_SCHEME_H_

#include <ioe/cls.h>

#include "fleet.h"

namespace ioe
{

/** Plays every party of one scheme. A label's `author` and `gateway` say whose keys to use. */
class Scheme
{
public:
	static constexpr uint8_t ENROLMENT_STEPS = 3;
	static constexpr uint8_t HANDSHAKE_STEPS = 4;

	explicit Scheme(Fleet &fleet) : m_fleet(fleet)
	{
	}
	virtual ~Scheme() = default;

	/** The sensor asks, the authority answers, and the sensor takes its key. */
	virtual Bytes Enrol(const Message &message) = 0;
	/** Protects a payload at step 0, and checks the result at step 1. */
	virtual Turn Read(const Message &message) = 0;

	/** Three messages. */
	virtual Turn Shake(const Message & /*message*/)
	{
		NS_FATAL_ERROR("this scheme has no handshake");
	}
	/** The step of its handshake from which the gateway knows the sensor's name. */
	virtual uint8_t GetNamingStep() const
	{
		return 1;
	}

	virtual void Revoke(ioe_policy *policy, NodeNumber node)
	{
		const ioe_identity identity = IdentityOf(node);

		Require(ioe_policy_revoke(policy, &identity));
	}
	virtual unsigned int GetBulletinSuite() const
	{
		return IOE_CLS_P256;
	}

	Turn Take(const Message &message)
	{
		switch (message.label.exchange) {
		case Exchange::ENROLMENT:
			return {Outcome::ACCEPTED, Enrol(message)};
		case Exchange::HANDSHAKE:
			return Shake(message);
		default:
			return Read(message);
		}
	}

	/** Before the run, and at no cost. */
	void EnrolAtOnce(NodeNumber node, NodeNumber gateway)
	{
		Message message;

		message.label.author = node;
		message.label.gateway = gateway;
		for (; message.label.step < ENROLMENT_STEPS; message.label.step++) {
			message.bytes = Enrol(message);
		}
	}

protected:
	Fleet &m_fleet;
};

using SchemePointer = std::unique_ptr<Scheme>;

} // namespace ioe

#endif /* IOE_NETSIM_SCHEME_H_ */
