/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_MESH_PDU_H_
#define IOE_NETSIM_MESH_PDU_H_

#include <array>

#include "../message.h"

namespace ioe
{

/** A network PDU. Mesh's own encryption shows only in its length. */
struct MeshPdu {
	enum Kind : uint8_t {
		UNSEGMENTED,
		SEGMENT,
		ACKNOWLEDGEMENT,
		POLL,
		UPDATE,
	};
	static constexpr size_t SEGMENT_SIZE = 12;
	/** The most that needs no segments, with its TransMIC. */
	static constexpr size_t UNSEGMENTED_MAX = 15;

	Kind kind = UNSEGMENTED;
	NodeNumber source = 0;
	NodeNumber destination = 0;
	uint8_t ttl = 0;
	uint32_t sequence = 0;
	/** The Low Power node under whose friendship's keys it is, or ALL_NODES. */
	NodeNumber onlyFor = ALL_NODES;

	/** Names the message that a segment or an acknowledgement is of. */
	uint32_t seqAuth = 0;
	uint8_t index = 0;
	uint8_t count = 0;
	uint32_t received = 0;
	/** A poll's Friend Sequence Number. */
	bool toggle = false;

	/** Of the whole message's TransMIC. */
	uint8_t micSize = 0;
	uint8_t size = 0;
	std::array<uint8_t, UNSEGMENTED_MAX> data{};
	Label label;

	size_t GetSize() const
	{
		constexpr size_t HEADER = 9;
		constexpr size_t ACCESS_MIC = 4;
		constexpr size_t CONTROL_MIC = 8;

		switch (kind) {
		case UNSEGMENTED:
			return HEADER + 1 + size + ACCESS_MIC;
		case SEGMENT:
			return HEADER + 4 + size + ACCESS_MIC;
		case POLL:
			return HEADER + 2 + CONTROL_MIC;
		default:
			return HEADER + 7 + CONTROL_MIC;
		}
	}
};

} // namespace ioe

#endif /* IOE_NETSIM_MESH_PDU_H_ */
