/* SPDX-License-Identifier: Apache-2.0 */

#include "session-scheme.h"

using namespace ns3;

namespace ioe
{

ioe_session *SessionScheme::SessionFor(const Label &label)
{
	return &m_sessions[label.author][label.step % 2];
}

Turn SessionScheme::Read(const Message &message)
{
	const auto call = message.label.step == 0 ? ioe_session_seal : ioe_session_open;
	Buffer output;
	const int error = call(SessionFor(message.label), OUT(output), NO_AD, IN(message.bytes));

	return {OutcomeOf(error), error == 0 ? output.Get() : Bytes()};
}

void SessionScheme::Begin(ioe_handshake * /*handshake*/, const Label & /*label*/)
{
	NS_FATAL_ERROR("a scheme must have a Begin() or a Shake() of its own");
}

Turn SessionScheme::Shake(const Message &message)
{
	const Label &label = message.label;
	ioe_handshake *handshake = &m_handshakes[label.author][label.step % 2];
	ioe_identity peer;
	Buffer output;

	if (label.step < 2) {
		Begin(handshake, label);
	}
	if (const int error =
		    label.step > 0 ? ioe_handshake_receive(handshake, IN(message.bytes)) : 0) {
		return {OutcomeOf(error), {}};
	}
	Require(ioe_handshake_output(handshake, OUT(output)));
	return {OutcomeOf(label.step < 2
				  ? 0
				  : ioe_handshake_finish(handshake, SessionFor(label), &peer)),
		output.Get()};
}

} // namespace ioe
