/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * Where the `ioe` tool puts each key in the service. Firmware that enrols by other means may number
 * its handles as it likes, but only these are renewed.
 *
 * An authority, destination, group or provider in its handle here gives way to those that the
 * bulletin lists, if it lists any: the first to send, and each in turn to verify. That is how a
 * locked device follows a rollover.
 *
 * A device with pqid is post-quantum if it has a post-quantum issuer, or a login authority and no
 * cls one. It then obeys no classical signature: for bulletins, announcements and commands,
 * IOE_HANDLE_ISSUER and IOE_HANDLE_AUTHORITY stand for those keys. Where there is no cls key,
 * IOE_HANDLE_KEY stands for the login key in readings and announcements.
 */

#ifndef IOE_HANDLES_H_
#define IOE_HANDLES_H_

/** The standard handles. CONFIG_IOE_SERVICE_KEYS must reach the highest that a device uses. */
enum ioe_standard_handle {
	/** The device's cls key. */
	IOE_HANDLE_KEY = 1,
	/** The cls authority. */
	IOE_HANDLE_AUTHORITY = 2,
	/** The key that verifies bulletins. It takes the fleet's root once a bulletin names one. */
	IOE_HANDLE_ISSUER = 3,
	/**
	 * The *lasting* key that sends gsc messages. It serves plain messages, reports to a gateway
	 * in firmware, and all reports until the device has credentials for periods.
	 */
	IOE_HANDLE_MEMBER = 4,
	/** The receiver that they are encrypted to. */
	IOE_HANDLE_DESTINATION = 5,
	/** The key that opens them. */
	IOE_HANDLE_RECEIVER = 6,
	/** The group that verifies them. */
	IOE_HANDLE_GROUP = 7,
	/** The key that begins idka handshakes. */
	IOE_HANDLE_IDKA_NODE = 8,
	/** The key that answers them. */
	IOE_HANDLE_IDKA_SERVER = 9,
	/** The provider to log in to. */
	IOE_HANDLE_PROVIDER = 10,
	/** The client's key, which in pqid also signs. */
	IOE_HANDLE_LOGIN_KEY = 11,
	/** The authority of that key. */
	IOE_HANDLE_LOGIN_AUTHORITY = 12,
	/** The secret of a device that is a provider. */
	IOE_HANDLE_PROVIDER_KEY = 13,
	/**
	 * With CONFIG_IOE_RENEWAL, a gsc member's credentials for six periods of 91 days, or up to
	 * its expiry. A report is made in the period in which its epoch began, so all members
	 * change at once. A device that was enrolled by request, by shell commands or by a header
	 * has none at first, and asks for a renewal at once.
	 */
	IOE_HANDLE_PERIODS = 14,
	/**
	 * The service keeps the earlier credentials here while the group rolls over. A member goes
	 * on using those until the overlap ends.
	 */
	IOE_HANDLE_EARLIER_PERIODS = 15,
	/** The service keeps the next provider here while that rolls over. */
	IOE_HANDLE_NEXT_PROVIDER = 16,
	/** The service keeps the earlier login authority here while that rolls over. */
	IOE_HANDLE_EARLIER_LOGIN_AUTHORITY = 17,
	/** `ioe gateway` keeps its earlier key here while the idka master key rolls over. */
	IOE_HANDLE_EARLIER_IDKA_SERVER = 18,
	/**
	 * In a fleet that has cls too, the issuer of the bulletins that pqid devices obey. A device
	 * that is enrolled without cls has that key in IOE_HANDLE_ISSUER instead.
	 */
	IOE_HANDLE_POST_QUANTUM_ISSUER = 19,
};

#endif /* IOE_HANDLES_H_ */
