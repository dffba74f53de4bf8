# SPDX-License-Identifier: Apache-2.0
"""The end of `ioe gateway --help`."""

DETAILS = """
THE LINES THAT IT PRINTS

`type` is `reading`, `report` for an anonymous one, `private` for a message in a session, or
`downlink` for one that you are to deliver.

`id`, `generation`, `rights` and `expires` are the sender's. A report has only `id`, which is null.

`hex` is the payload, and `text` is the same as text if it is UTF-8.

`gateway` and `received` are the gateway's name and time.

`receipt` names the message. A kill can repeat a line but not lose it, and a sensor may send a
reading to two gateways, so your backend must drop repeated receipts across all gateways.

`resent` is true if the sensor first made the reading for another gateway.

`late` is true if its epoch had closed, so that the gateway cannot tell when it was made.

`evidence` is a report as it came, for `ioe trace`.

If the output is a file, each line is on the disk before its reading counts as handed on. A failed
write, or the file's deletion, ends the gateway with code 5, and its next start removes any torn
line and prints what is owed. A pipe cannot be synced, so a backend that dies loses what it had not
stored. Have it follow a file instead.

EVENTS

Events go to the standard error, each with its `time`, and as JSON with --json. They do not change
the exit code.

`refused`: A message was not taken, and `reason` says why. Its `claims_id` is the id in the message,
which anyone may have forged.

`bulletin`, `epoch`: A new bulletin is in force, or a new epoch has begun.

`session`, `session_ended`: A device has made a session, or the peer of one is now refused.

`sent`, `unsent`: An order has reached the device's radio, or has failed. `unsent` can follow
`sent`, if the device had ended its session.

`command`, `command_taken`, `command_refused`: A command is on offer, or a device has answered it.
Those answers are not signed, so have the device confirm in a reading whatever matters.

`renewal_request`, `renewal_sent`: A device has asked for new keys, or its parcel has reached it.

`lists_missing`: The bulletin's lists.ioe is not in the inbox, so the readings or reports that need
it are refused.

`old_bulletin`: The bulletin is 60 days old. Run `ioe bulletin`.

`conflicting_bulletin`: A bulletin's number came twice, or went back. The authority has lost
records, so run `ioe recover`.

`shorter_bulletin`: A bulletin drops the revoked `ids`, which is right only if they have expired.
The gateway goes on refusing them.

`ignored`: A file is of no use, such as a mixed fleet's later bulletin.ioe without its
post-quantum.ioe.

`inbox_lost`, `inbox_back`: The inbox cannot be read or has become empty, so revocations may not
arrive; or it is back.

`clock_behind`: The state has reached a later time than this computer's clock, and expiry is judged
by that.

`state_copied`: The state is a copy, so its earlier epochs are closed.

`twin`: Another gateway on the mesh runs on this bundle.

`too_long`: A message does not fit the link. If it is a bulletin, the gateway still obeys it.

`bridge`, `port_lost`: The bridge is ready, or its serial port has gone. The gateway waits for it.

`listening`: The CoAP server is ready.

`broker`, `broker_refused`, `broker_lost`: The gateway has subscribed, the broker has turned it
away, or the connection has gone. The gateway waits for it.

`end`: The input has ended, with so many messages `accepted` and `refused`.

EPOCHS AND THE STATE

An epoch lasts a day, or until the next bulletin or period. It closes a week after that, or when 64
later ones have begun, and then takes no reports.

A sensor that hears nothing can go on signing in the last epoch that it knows, for 800 days from
that epoch's start, and each such reading is taken once. That ends when the sensor expires or is
revoked, and when the gateway is replaced or loses its state.

A restart accepts no reading twice, and loses only the sessions that are not those of sealed
readings. The gateway obeys the revocations of every authentic bulletin that it has seen, whatever a
later one of that term says. The folder `bulletins` in its state has the latest with its lists, and
each earlier one that revokes someone whom the later ones do not. Every user can read that folder,
the folder `requests`, and the announcement.

A gateway whose state is lost or copied begins a later epoch, and refuses all earlier readings. It
also refuses one compact or sealed reading of each node, and tells the node, which starts afresh. If
gateway.db is damaged, move it out of the state, which has the same result and keeps the
revocations.

The gateway knows a copy by the ctime of its file `witness-*`. Moving the state to another disk, or
changing that file's owner or mode, therefore counts as a copy. A snapshot of a whole disk keeps the
ctime, so remove gateway.db after you roll a disk back.

ORDERS AND LOGINS

On a link other than a mesh, the gateway keeps up to 64 messages for each device until it takes
them, and a restart loses those. Devices ask again for what they need, and commands are offered
again, but an order that has had no `sent` event must be given again. An order reaches a device that
sleeps in the session of its sealed readings.

Only a device can begin a login. So an order for a post-quantum one that has no sealed session, and
was not heard in a session in the last two minutes, is `unsent`.

The gateway allows a hello's time to be off by an hour. It takes 65,535 logins in an hour, or half
as many from clocks that run an hour ahead. It keeps the latest credential of each name, which takes
3.8 KB of its state, so that later hellos can be short. While the login authority rolls over, it
answers under both.

It verifies a kept credential at each login. If it has lost one, it says so, and the node sends a
whole hello at once. That notice is not signed, and a forged one costs one needless hello. Any other
hello that is not authentic gets no answer. Each address may send four hellos that come to nothing,
and then one every four seconds.

It refuses a classical session in a name that has logged in, until the credential of that login
expires, is revoked or loses its authority. To go back to cls, revoke the device and enrol it again.

COAP

The one resource is /ioe. The gateway sends a message only to a host that has shown that it can
receive, and gives any other a response of about its request's length. It takes about 20,000 blocks
of long messages a minute, and then says that it is busy. It remembers each datagram for 67 s, so a
flood of 3,000 a second, of 1 KB each, took 1.1 GB. Limit their rate at the firewall.

MQTT

The format `plain` takes messages from `ioe/ADDRESS/up`, and answers on `ioe/ADDRESS/down`.

The format `chirpstack`, for ChirpStack 4, takes them from `application/+/device/EUI/event/up`, and
answers on `.../command/down`.

The format `tts` takes them from `v3/+/devices/ID/up`, and answers on `.../down/push`.

A path in the URL takes the place of `ioe`, `application/+` or `v3/+`. A device's topic has at most
256 bytes. A reading is made for one gateway, so a shared subscription would not work: give each
further gateway a path of its own. A broker that cannot be used at the start ends the command with
code 4.

The gateway acknowledges a message only once the broker has the line that it made of it. A kill of
the gateway or a restart of the broker may therefore repeat a line, but loses none. Devices, or
ChirpStack, must publish with QoS 1. The Things Stack has only QoS 0, and drops what comes while the
gateway is away. Mosquitto needs `persistence true`, and `max_queued_messages 0` to keep more than
1,000. If it is killed outright, it loses what came since it last saved.

CORES

Readings and reports that have arrived together are verified up to 256 at a time, on every core that
the process may use, which `taskset` limits. One thread then takes them in the order of arrival, so
the results are the same on any number of cores. The gateway never waits for a batch to fill.

The check for replays, the database, handshakes, sessions and all that a mesh brings run on one
core. So reports gain the most from more cores. For more signed readings, run several gateways.

METRICS

`ioe_gateway_accepted_total`, `ioe_gateway_refused_total` and `ioe_gateway_events_total` count since
the start, by `type`, `reason` and `event`. Raise an alarm if nothing is accepted, or on an event
such as `lists_missing` or `twin`.

`ioe_gateway_bulletin` and `ioe_gateway_bulletin_time_seconds` are the bulletin in force, and when
it was issued. Raise an alarm if gateways differ, or if it is 60 days old.

`ioe_gateway_renewal_requests` counts the requests that wait. Raise an alarm if it stays above 0.

`ioe_gateway_awake_time_seconds` is when the gateway last looked at its clock and its inbox. Raise
an alarm if that is a minute ago.
"""
