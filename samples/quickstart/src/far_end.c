/* SPDX-License-Identifier: Apache-2.0 */

/*
 * So that the sample needs nothing else, this thread plays the factory, the radio and the gateway.
 * In a product those are `ioe enrol`, your hardware and `ioe gateway`.
 */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <ioe/service.h>
#include <ioe/transport.h>

#include "radio.h"

#define SERVICE    (&ioe_system_service)
#define IN(blob)   (blob).bytes, (blob).len
#define OUT(blob)  (blob).bytes, ((blob).len = sizeof((blob).bytes), &(blob).len)
#define SPAN(blob) IOE_BYTES((blob).bytes, (blob).len)

struct blob {
	size_t len;
	uint8_t bytes[256];
};

K_MSGQ_DEFINE(up, sizeof(struct blob), 2, sizeof(size_t));
K_MSGQ_DEFINE(down, sizeof(struct blob), 2, sizeof(size_t));
static K_SEM_DEFINE(is_enrolled, 0, 1);

void radio_open(void)
{
	(void)k_sem_take(&is_enrolled, K_FOREVER);
}

int radio_send(const uint8_t *message, size_t len)
{
	struct blob packet = {.len = len};

	if (len > sizeof(packet.bytes)) {
		return IOE_ERR_LENGTH;
	}
	memcpy(packet.bytes, message, len);
	return k_msgq_put(&up, &packet, K_NO_WAIT);
}

size_t radio_receive(uint8_t *message, size_t size, int64_t wait_ms)
{
	struct blob packet;

	if (k_msgq_get(&down, &packet, K_MSEC(MAX(wait_ms, 0))) != 0 || packet.len > size) {
		return 0;
	}
	memcpy(message, IN(packet));
	return packet.len;
}

static void check(int result)
{
	if (result != 0) {
		printf("Failed: %s\n", ioe_strerror(result));
		abort();
	}
}

static struct blob master, authority, pending, request, response, key, heard, answer;
static struct ioe_cls_signer gateway;

/* The keys of an earlier run make way, but no others. */
static void clear_the_sensor(void)
{
	uint32_t type;

	if (ioe_service_describe(SERVICE, IOE_HANDLE_KEY, &type) == IOE_ERR_NOT_FOUND) {
		return;
	}
	check(ioe_service_public_key(SERVICE, IOE_HANDLE_KEY, OUT(key)));
	check(memcmp(key.bytes + 3, "\10sensor-7", 9) == 0 ? 0 : IOE_ERR_EXISTS);
	check(ioe_service_erase(SERVICE));
}

static void enrol_both(void)
{
	struct ioe_identity identity;

	check(ioe_cls_setup(&ioe_system_rng, OUT(master), OUT(authority), IOE_CLS_P256));

	clear_the_sensor();
	check(ioe_identity_init(&identity, "sensor-7"));
	check(ioe_service_import(SERVICE, IOE_HANDLE_AUTHORITY, SPAN(authority)));
	check(ioe_service_enrol_begin(SERVICE, IOE_HANDLE_KEY, IOE_HANDLE_AUTHORITY, OUT(request),
				      IOE_TEXT("sensor-7"), IOE_NO_BYTES));
	check(ioe_cls_issue(&ioe_system_rng, OUT(response), IN(master), IN(request), &identity));
	check(ioe_service_enrol_finish(SERVICE, IOE_HANDLE_KEY, SPAN(response)));

	check(ioe_identity_init(&identity, "ioe-gateway"));
	check(ioe_cls_request(&ioe_system_rng, OUT(pending), OUT(request), IN(authority),
			      identity.name, identity.name_len));
	check(ioe_cls_issue(&ioe_system_rng, OUT(response), IN(master), IN(request), &identity));
	check(ioe_cls_accept(OUT(key), IN(pending), IN(response)));
	check(ioe_cls_signer_load(&gateway, IN(key)));
	ioe_wipe(&master, sizeof(master));
	ioe_wipe(&pending, sizeof(pending));
	ioe_wipe(&key, sizeof(key));
}

static void serve(void *unused1, void *unused2, void *unused3)
{
	static const struct ioe_announcement news = {.epoch = 1};
	static struct ioe_replay_slot slots[3];
	static struct ioe_replay_cache cache;
	static struct ioe_cls_verifier verifier;
	struct ioe_identity sender;

	enrol_both();
	check(ioe_cls_verifier_load(&verifier, NULL, NULL, 0, IN(authority)));
	check(ioe_replay_create(&cache, slots, ARRAY_SIZE(slots), NULL, news.epoch));
	k_sem_give(&is_enrolled);

	while (k_msgq_get(&up, &heard, K_FOREVER) == 0) {
		if (heard.bytes[0] == IOE_TYPE_QUERY) {
			check(ioe_epoch_announce(&gateway, &ioe_system_rng, OUT(answer), &news));
			check(k_msgq_put(&down, &answer, K_FOREVER));
			continue;
		}
		check(ioe_reading_verify(&verifier, &cache, &sender, OUT(answer), NULL, 0,
					 IN(heard)));
		printf("Verified \"%.*s\" from %.*s\n", (int)answer.len, answer.bytes,
		       sender.name_len, sender.name);
		printf("The same reading again: %s\n",
		       ioe_strerror(ioe_reading_verify(&verifier, &cache, &sender, OUT(answer),
						       NULL, 0, IN(heard))));
	}
}

K_THREAD_DEFINE(far_end, IOE_CLS_STACK_SIZE + 2048, serve, NULL, NULL, NULL, 5, 0, 0);
