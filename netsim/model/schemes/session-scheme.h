/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_SESSION_SCHEME_H_
#define IOE_NETSIM_SESSION_SCHEME_H_

#include "scheme.h"

namespace ioe
{

/** Readings in the session that a handshake has made. */
class SessionScheme : public Scheme
{
public:
	using Scheme::Scheme;

	Turn Read(const Message &message) override;
	Turn Shake(const Message &message) override;

protected:
	/** Starts the side whose step it is, for a scheme that uses an ioe_handshake. */
	virtual void Begin(ioe_handshake *handshake, const Label &label);
	/** That of the side whose step it is. */
	ioe_session *SessionFor(const Label &label);

private:
	std::map<NodeNumber, std::array<ioe_session, 2>> m_sessions;
	std::map<NodeNumber, std::array<ioe_handshake, 2>> m_handshakes;
};

} // namespace ioe

#endif /* IOE_NETSIM_SESSION_SCHEME_H_ */
