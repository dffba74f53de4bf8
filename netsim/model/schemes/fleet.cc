/* SPDX-License-Identifier: Apache-2.0 */

#include "fleet.h"

using namespace ns3;

namespace ioe
{

Fleet::Fleet(int64_t stream, unsigned int suite)
	: m_random(CreateObject<UniformRandomVariable>()), m_rng{Fill, PeekPointer(m_random)}
{
	m_random->SetStream(stream);
	Require(ioe_cls_setup(&m_rng, OUT(m_master), OUT(m_authority),
			      static_cast<ioe_cls_suite>(suite)));
}

const ioe_rng *Fleet::GetRng() const
{
	return &m_rng;
}

Bytes Fleet::Enrol(const Device &device, NodeNumber node, uint8_t step, const Bytes &bytes) const
{
	const ioe_identity identity = IdentityOf(node);
	Buffer output;

	if (step == 0) {
		Require(ioe_service_enrol_begin(&device.service, IOE_HANDLE_KEY,
						IOE_HANDLE_AUTHORITY, OUT(output),
						SpanOf(NameOf(node)), {}));
	} else if (step == 1) {
		Require(ioe_cls_issue(&m_rng, OUT(output), m_master.data.get(), m_master.size,
				      IN(bytes), &identity));
	} else {
		Require(ioe_service_enrol_finish(&device.service, IOE_HANDLE_KEY, SpanOf(bytes)));
		return {};
	}
	return output.Get();
}

Device &Fleet::Start(NodeNumber node, Device *above)
{
	const auto [place, isNew] = m_devices.try_emplace(node, &m_rng, node, above);
	Device &device = place->second;

	if (!isNew) {
		return device;
	}
	device.Give(IOE_HANDLE_AUTHORITY, m_authority.Get());
	if (above != nullptr) {
		device.Hear();
	} else {
		Enrol(device, node, 2, Enrol(device, node, 1, Enrol(device, node, 0, {})));
		device.Announce();
	}
	return device;
}

Device &Fleet::DeviceOf(NodeNumber node, NodeNumber gateway)
{
	Device &above = Start(gateway, nullptr);

	return node == gateway ? above : Start(node, &above);
}

Device &Fleet::Sensor(const Label &label)
{
	return DeviceOf(label.author, label.gateway);
}

Device &Fleet::Gateway(const Label &label)
{
	return DeviceOf(label.gateway, label.gateway);
}

Device &Fleet::Side(const Label &label)
{
	return label.step % 2 == 0 ? Sensor(label) : Gateway(label);
}

} // namespace ioe
