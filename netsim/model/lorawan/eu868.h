/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_EU868_H_
#define IOE_NETSIM_EU868_H_

#include <array>
#include <deque>

#include <ns3/nstime.h>

namespace ioe
{

/**
 * LoRa at 125 kHz, and LoRaWAN's parameters for Europe. The channels are those of EU_863_870.yml in
 * The Things Network's lorawan-frequency-plans, and the payload limits are those of LoRaMac-node.
 */
namespace eu868
{

constexpr uint32_t FASTEST = 7;
constexpr uint32_t SLOWEST = 12;
/** The three that every device has, and then those of The Things Network. */
constexpr std::array<uint32_t, 8> UPLINK_HERTZ = {868100000, 868300000, 868500000, 867100000,
						  867300000, 867500000, 867700000, 867900000};
constexpr uint32_t RX2_HERTZ = 869525000;
/** What LoRaWAN adds to a payload: its header, port and MIC. */
constexpr size_t FRAMING = 13;

constexpr uint32_t PayloadLimit(uint32_t spreadingFactor)
{
	return spreadingFactor <= 8 ? 242 : spreadingFactor == 9 ? 115 : 51;
}

/** The least margin at which a frame is received. Margins are over the slowest's sensitivity. */
constexpr double NeededMarginDb(uint32_t spreadingFactor)
{
	return 2.5 * (SLOWEST - spreadingFactor);
}

} // namespace eu868

/** Frames disturb each other only if these are equal. */
struct LoraChannel {
	uint32_t hertz = 0;
	uint32_t spreadingFactor = 0;

	auto operator<=>(const LoraChannel &) const = default;

	ns3::Time GetTimeOnAir(size_t payloadSize, bool isUplink) const;
	/** How long a node listens for a frame that does not come. */
	ns3::Time GetEmptyWindow() const;
};

/** Keeps one radio within each sub-band's share of every hour. */
class DutyCycle
{
public:
	/** A node also rests after each frame, until that alone is within the share. */
	explicit DutyCycle(bool rests);

	/** Zero if such a frame may begin now. */
	ns3::Time GetWait(uint32_t hertz, const ns3::Time &timeOnAir) const;
	void Spend(uint32_t hertz, const ns3::Time &timeOnAir);

private:
	struct Use {
		ns3::Time end;
		ns3::Time length;
	};
	struct Band {
		std::deque<Use> uses;
		ns3::Time used;
		ns3::Time restsUntil;
	};

	bool m_rests;
	std::array<Band, 3> m_bands;
};

} // namespace ioe

#endif /* IOE_NETSIM_EU868_H_ */
