/* SPDX-License-Identifier: Apache-2.0 */

#include <ioe/idka.h>

#include "schemes.h"
#include "session-scheme.h"

using namespace ns3;

namespace ioe
{

namespace
{

class Idka : public SessionScheme
{
public:
	explicit Idka(Fleet &fleet) : SessionScheme(fleet)
	{
		Require(ioe_idka_setup(fleet.GetRng(), m_master.data()));
	}

	Bytes Enrol(const Message &message) override
	{
		const NodeNumber node = message.label.author;

		if (message.label.step < 2) {
			return message.label.step == 0 ? NameOf(node)
						       : Extract(IOE_IDKA_NODE, node);
		}
		Require(ioe_idka_node_load(&m_nodes[node], IN(message.bytes)));
		return {};
	}

private:
	Bytes Extract(ioe_idka_role role, NodeNumber node) const
	{
		const ioe_identity identity = Fleet::IdentityOf(node);
		Buffer key;

		Require(ioe_idka_extract(OUT(key), IN(m_master), role, &identity));
		return key.Get();
	}

	void Begin(ioe_handshake *handshake, const Label &label) override
	{
		if (label.step == 0) {
			const Bytes name = NameOf(label.gateway);

			Require(ioe_idka_connect(handshake, &m_nodes.at(label.author), nullptr,
						 m_fleet.GetRng(), IN(name), NO_AD));
			return;
		}
		if (m_servers.count(label.gateway) == 0) {
			const Bytes key = Extract(IOE_IDKA_SERVER, label.gateway);

			Require(ioe_idka_server_load(&m_servers[label.gateway], IN(key)));
		}
		Require(ioe_idka_listen(handshake, &m_servers[label.gateway],
					m_fleet.PolicyOf(label.gateway), m_fleet.GetRng(), NO_AD));
	}

	Bytes m_master = Bytes(IOE_IDKA_MASTER_KEY_SIZE);
	std::map<NodeNumber, ioe_idka_node> m_nodes;
	std::map<NodeNumber, ioe_idka_server> m_servers;
};

} // namespace

SchemePointer CreateIdka(Fleet &fleet)
{
	return std::make_unique<Idka>(fleet);
}

} // namespace ioe
