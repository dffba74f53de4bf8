/* SPDX-License-Identifier: Apache-2.0 */

/*
 * An input is a flag and APDUs, each after its length in two bytes, or else bytes on a T=0 line.
 * They go to a locked card, whose keys must neither change nor come out.
 */

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for memmem(). */
#define _GNU_SOURCE

#include <stdlib.h>
#include <string.h>

#include "card_steps.h"
#include "readers.h"

#define KEYS_SIZE ((size_t)9 * IOE_CARD_BLOCK_SIZE)
#define OPENING                                                                                    \
	"\0\x0d\0\xa4\4\0\x08\xf0ioegsc\1"                                                         \
	"\0\x0d\0\x20\0\0\x08"                                                                     \
	"12345678"

static uint32_t seed = 1;
static const struct ioe_rng card_rng = {fixture_fill, &seed};
static struct card_site site;
static struct card_in_ram issued, card;
static const uint8_t *line, *line_end;

static uint8_t receive(void)
{
	return line < line_end ? *line++ : 0;
}

static void send(__attribute__((unused)) uint8_t byte)
{
}

static void run_apdu(size_t len)
{
	/* Of its exact size, for ASan. */
	uint8_t *apdu = memcpy(malloc(len + (len == 0)), line, len);
	const uint8_t *response;
	const uint16_t status = ioe_card_run(&card.card, &response, &len, apdu, len);

	free(apdu);
	REQUIRE(status != IOE_CARD_DONE && status >> 12 != 6);
	REQUIRE(len > 256);
	REQUIRE(len > 0 && (memmem(response, len, site.card_key, 8) != NULL ||
			    memmem(response, len, site.member_key + 3, 8) != NULL));
}

static int run(__attribute__((unused)) const void *context, const uint8_t *data, size_t len)
{
	card_in_ram_init(&card, &card_rng);
	memcpy(card.memory, issued.memory, sizeof(card.memory));
	ioe_card_reset(&card.card, &card.port);
	line = data;
	line_end = data + len;
	for (const bool is_t0 = receive() != 0; line < line_end;) {
		if (is_t0) {
			ioe_card_serve_t0(&card.card, receive, send);
			continue;
		}
		len = (size_t)(receive() & 1) << 8;
		len |= receive();
		len = len < (size_t)(line_end - line) ? len : (size_t)(line_end - line);
		run_apdu(len);
		line += len;
	}
	REQUIRE(memcmp(card.memory, issued.memory, KEYS_SIZE) != 0);
	return 0;
}

static void append(struct blob *blob, const void *data, size_t len)
{
	memcpy(blob->bytes + blob->len, data, len);
	blob->len += len;
}

#define APPEND(blob, text) append(blob, text, sizeof(text) - 1)

void add_readers(void)
{
	static struct blob seeds[3];

	REQUIRE(card_site_found(&site, &card_rng) || card_site_issue(&site, &issued, "12345678"));
	APPEND(&seeds[0], "\0" OPENING "\0\x12\x90\x2a\0\0\x0d\2\1\1\0\0\0\1\x70\0\0\0pa"
			  "\0\x73\x80\x2a\0\0\x6e");
	append(&seeds[0], site.keys, (size_t)2 * IOE_GSC_DESTINATION_KEY_SIZE);
	APPEND(&seeds[0], "\0\5\0\xc0\0\0\0\0\5\0\xc0\0\0\x5d");
	APPEND(&seeds[1], "\0" OPENING "\0\4\0\x44\0\0\0\5\0\x84\0\0\x10\0\x25\x80\xe8\0\0\x20");
	append(&seeds[1], site.keys, IOE_CARD_SEAL_OVERHEAD);
	APPEND(&seeds[2], "\1\0\xa4\4\0\x08\xf0ioegsc\1\0\xc0\0\0\x0f\x80\xd8\0\0\x20");
	for (size_t i = 0; i < sizeof(seeds) / sizeof(seeds[0]); i++) {
		add_reader(run, NULL, &seeds[i], ANY_MAY_PASS);
	}
}
