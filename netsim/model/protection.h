/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_NETSIM_PROTECTION_H_
#define IOE_NETSIM_PROTECTION_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace ioe
{

using Bytes = std::vector<uint8_t>;

/** What the gateway made of a message. */
struct Verdict {
	/** Empty if the message was refused. */
	std::optional<Bytes> reading;
	/** Whether the gateway met this sender for the first time, which costs it more. */
	bool firstContact = false;
};

/** One scheme for a whole network, on the real library: every sensor's keys and the gateway's. */
class Protection
{
public:
	virtual ~Protection() = default;
	virtual Bytes Protect(uint32_t sensor, const Bytes &reading) = 0;
	virtual Verdict Check(const Bytes &message) = 0;

	/** Enrols the sensors under "none", "cls" or "gsc". Returns null for another name. */
	static std::unique_ptr<Protection> Create(const std::string &scheme, uint32_t sensors);
};

} // namespace ioe

#endif /* IOE_NETSIM_PROTECTION_H_ */
