/* SPDX-License-Identifier: Apache-2.0 */

/*
 * An input is a flag and APDUs, each after its length in two bytes, or else bytes on a T=0 line.
 * They go to a blank card, or to a locked one, whose keys must neither change nor come out. Or else
 * the input is damage to a card's memory.
 */

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for memmem(). */
#define _GNU_SOURCE

#include <stdlib.h>
#include <string.h>

#include "arch/bytes.h"
#include "card/memory.h"
#include "card_steps.h"
#include "leniency.h"
#include "readers.h"

#define KEYS_SIZE ((size_t)9 * IOE_CARD_BLOCK_SIZE)
#define OPENING                                                                                    \
	"\0\x0d\0\xa4\4\0\x08\xf0ioegsc\1"                                                         \
	"\0\x0d\0\x20\0\0\x08"                                                                     \
	"12345678"

static uint32_t seed = 1;
static const struct ioe_rng card_rng = {fixture_fill, &seed};
static struct blob signing, issuing;
static const uint8_t *response;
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
	const uint16_t status = ioe_card_run(&card.card, &response, &len, apdu, len);

	free(apdu);
	REQUIRE(status != IOE_CARD_DONE && status >> 12 != 6);
	REQUIRE(len > 256);
	REQUIRE(len > 0 && (memmem(response, len, site.card_key, 8) != NULL ||
			    memmem(response, len, site.member_key + 3, 8) != NULL));
}

/* NULL for a blank one. */
static void insert(const struct card_in_ram *model)
{
	seed = 1;
	card_in_ram_init(&card, &card_rng);
	if (model != NULL) {
		memcpy(card.memory, model->memory, sizeof(card.memory));
	}
}

static void serve(const uint8_t *data, size_t len)
{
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
}

static int run(const void *model, const uint8_t *data, size_t len)
{
	insert(model);
	serve(data, len);
	REQUIRE(model != NULL && !probe_is_lenient &&
		memcmp(card.memory, issued.memory, KEYS_SIZE) != 0);
	return 0;
}

/* Each change is a block, a distance back from its seal, and a byte. The seal is made good. */
static int run_damaged(const void *script, const uint8_t *data, size_t len)
{
	insert(&issued);
	for (; len >= 3; len -= 3, data += 3) {
		const size_t start = (size_t)data[0] * IOE_CARD_BLOCK_SIZE % IOE_CARD_MEMORY_SIZE;
		const size_t size = start == 0          ? offsetof(struct card_key, seal)
				    : start < KEYS_SIZE ? offsetof(struct card_credential, seal)
							: offsetof(struct card_entry, seal);
		uint8_t *record = (uint8_t *)card.memory + start;

		record[size - 1 - data[1] % size] = data[2];
		memcpy(record + size, &(struct card_seal){1, ioe_checksum(record, size)},
		       sizeof(struct card_seal));
	}
	serve(IN(*(const struct blob *)script));
	return 0;
}

static void append(struct blob *blob, const void *data, size_t len)
{
	memcpy(blob->bytes + blob->len, data, len);
	blob->len += len;
}

#define APPEND(blob, text) append(blob, text, sizeof(text) - 1)

/* Adds a LOAD that answers the challenge which the card gives at this point. */
static void append_load(struct blob *blob, const void *contents, size_t len)
{
	APPEND(blob, "\0\5\0\x84\0\0\x10");
	insert(NULL);
	serve(IN(*blob));
	REQUIRE(response == NULL);
	REQUIRE(ioe_card_seal(&rng, OUT(scratch), site.card_key, response, contents, len));
	ioe_put_be16(blob->bytes + blob->len, (uint16_t)(5 + scratch.len));
	blob->len += 2;
	append(blob, (const uint8_t[]){0x80, 0xe8, 0, 0, (uint8_t)scratch.len}, 5);
	append(blob, IN(scratch));
}

static void script_issuing(struct blob *blob)
{
	uint8_t credential[IOE_CARD_CREDENTIAL_SIZE] = {0};

	memcpy(credential + 4, site.member_key, sizeof(site.member_key));
	APPEND(blob, "\0" OPENING "\0\x25\x80\xd8\0\0\x20");
	append(blob, site.card_key, sizeof(site.card_key));
	append_load(blob, credential, sizeof(credential));
	append_load(blob, "12345678", IOE_CARD_PIN_SIZE);
	APPEND(blob, "\0\4\0\x44\0\0");
	insert(NULL);
	serve(IN(*blob));
	REQUIRE(!ioe_card_is_locked(&card.port));
}

void add_readers(void)
{
	static const struct blob damage = {9, {1, 0, 0, 2, 0, 7, 9, 8, 2}};
	static struct blob seeds[2];

	REQUIRE(card_site_found(&site, &card_rng) || card_site_issue(&site, &issued, "12345678"));
	APPEND(&signing, "\0" OPENING "\0\x12\x90\x2a\0\0\x0d\2\1\1\0\0\0\1\x70\0\0\0pa"
			 "\0\x73\x80\x2a\0\0\x6e");
	append(&signing, site.keys, (size_t)2 * IOE_GSC_DESTINATION_KEY_SIZE);
	APPEND(&signing, "\0\5\0\xc0\0\0\0\0\5\0\xc0\0\0\x5d");
	APPEND(&seeds[0], "\0" OPENING "\0\4\0\x44\0\0\0\5\0\x84\0\0\x10\0\x25\x80\xe8\0\0\x20");
	append(&seeds[0], site.keys, IOE_CARD_SEAL_OVERHEAD);
	APPEND(&seeds[1], "\1\0\xa4\4\0\x08\xf0ioegsc\1\0\xc0\0\0\x0f\x80\xd8\0\0\x20");
	script_issuing(&issuing);
	add_reader(run, &issued, &signing, ANY_MAY_PASS);
	add_reader(run, &issued, &seeds[0], ANY_MAY_PASS);
	add_reader(run, &issued, &seeds[1], ANY_MAY_PASS);
	add_reader(run, NULL, &issuing, ANY_MAY_PASS);
	add_reader(run_damaged, &signing, &damage, ANY_MAY_PASS);
	add_reader(run_damaged, &issuing, &damage, ANY_MAY_PASS);
}
