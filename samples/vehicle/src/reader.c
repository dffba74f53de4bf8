/* SPDX-License-Identifier: Apache-2.0 */

#include "reader.h"

#include <string.h>

#define DATA_MAX 255U

#define TRY(call)                                                                                  \
	do {                                                                                       \
		const uint16_t try_status = (call);                                                \
		if (try_status != IOE_CARD_DONE) {                                                 \
			return try_status;                                                         \
		}                                                                                  \
	} while (0)

static void erase(void *memory, size_t offset)
{
	memset((uint8_t *)memory + offset, 0xff, IOE_CARD_BLOCK_SIZE);
}

static void store(void *memory, size_t offset, const void *data, size_t len)
{
	memcpy((uint8_t *)memory + offset, data, len);
}

void card_in_ram_init(struct card_in_ram *card, const struct ioe_rng *rng)
{
	memset(card->memory, 0xff, sizeof(card->memory));
	card->port =
		(struct ioe_card_port){(uint8_t *)card->memory, erase, store, card->memory, rng};
}

/* The one place where a real reader's driver would be called. Without data, `len` asks for some. */
static uint16_t transmit(struct card_in_ram *card, uint8_t **out, uint16_t command,
			 const uint8_t *data, size_t len)
{
	static uint8_t apdu[5 + DATA_MAX];
	const uint8_t header[] = {(uint8_t)(command >> 8), (uint8_t)command,
				  command == IOE_CARD_SELECT ? 4 : 0,
				  command == IOE_CARD_SELECT ? 0x0c : 0, (uint8_t)len};
	const uint8_t *response;
	size_t response_len;

	memcpy(apdu, header, sizeof(header));
	if (data != NULL) {
		memcpy(apdu + sizeof(header), data, len);
	}

	const uint16_t status = ioe_card_run(&card->card, &response, &response_len, apdu,
					     sizeof(header) + (data != NULL ? len : 0));

	ioe_wipe(apdu, sizeof(apdu));
	if (out != NULL && response_len > 0) {
		memcpy(*out, response, response_len);
		*out += response_len;
	}
	return status;
}

static uint16_t power_and_select(struct card_in_ram *card)
{
	ioe_card_reset(&card->card, &card->port);
	return transmit(card, NULL, IOE_CARD_SELECT, (const uint8_t *)ioe_card_aid,
			sizeof(ioe_card_aid) - 1);
}

static void fill_up(uint8_t filled[IOE_CARD_PIN_SIZE], const char *pin)
{
	for (size_t i = 0; i < IOE_CARD_PIN_SIZE; i++) {
		filled[i] = *pin != '\0' ? (uint8_t)*pin++ : 0xff;
	}
}

static uint16_t load(struct card_in_ram *card, const uint8_t *card_key, const uint8_t *contents,
		     size_t len)
{
	static uint8_t challenge[IOE_CARD_CHALLENGE_SIZE];
	static uint8_t sealed[IOE_CARD_CREDENTIAL_SIZE + IOE_CARD_SEAL_OVERHEAD];
	size_t sealed_len = sizeof(sealed);

	TRY(transmit(card, &(uint8_t *){challenge}, IOE_CARD_GET_CHALLENGE, NULL,
		     sizeof(challenge)));
	if (ioe_card_seal(card->port.rng, sealed, &sealed_len, card_key, challenge, contents,
			  len) != 0) {
		return IOE_CARD_FAILED;
	}
	return transmit(card, NULL, IOE_CARD_LOAD, sealed, sealed_len);
}

uint16_t reader_load(struct card_in_ram *card, const uint8_t card_key[IOE_CARD_KEY_SIZE],
		     const uint8_t member_key[IOE_GSC_MEMBER_KEY_SIZE], uint32_t period)
{
	uint8_t credential[IOE_CARD_CREDENTIAL_SIZE];

	TRY(power_and_select(card));
	for (size_t i = 0; i < sizeof(period); i++) {
		credential[i] = (uint8_t)(period >> (24 - 8 * i));
	}
	memcpy(credential + sizeof(period), member_key, IOE_GSC_MEMBER_KEY_SIZE);

	const uint16_t status = load(card, card_key, credential, sizeof(credential));

	ioe_wipe(credential, sizeof(credential));
	return status;
}

uint16_t reader_personalise(struct card_in_ram *card, const uint8_t card_key[IOE_CARD_KEY_SIZE],
			    const uint8_t member_key[IOE_GSC_MEMBER_KEY_SIZE], const char *pin)
{
	uint8_t filled[IOE_CARD_PIN_SIZE];

	fill_up(filled, pin);
	TRY(power_and_select(card));
	TRY(transmit(card, NULL, IOE_CARD_PUT_KEY, card_key, IOE_CARD_KEY_SIZE));
	TRY(load(card, card_key, filled, sizeof(filled)));
	TRY(reader_load(card, card_key, member_key, 0));
	return transmit(card, NULL, IOE_CARD_LOCK, NULL, 0);
}

/* The card takes the data in pieces of any length. */
static uint16_t send_piece(struct card_in_ram *card, const uint8_t *data, size_t len)
{
	for (size_t done = 0; done < len; done += DATA_MAX) {
		TRY(transmit(card, NULL, IOE_CARD_SIGNCRYPT | IOE_CARD_CHAINED, data + done,
			     len - done < DATA_MAX ? len - done : DATA_MAX));
	}
	return IOE_CARD_DONE;
}

uint16_t reader_signcrypt(struct card_in_ram *card, uint8_t *message, const char *pin,
			  const struct reader_order *order)
{
	uint8_t head[11] = {order->receivers, order->plaintext_len, order->ad_len};
	uint8_t filled[IOE_CARD_PIN_SIZE];

	for (size_t i = 0; i < sizeof(order->epoch); i++) {
		head[3 + i] = (uint8_t)(order->epoch >> (56 - 8 * i));
	}
	fill_up(filled, pin);
	TRY(power_and_select(card));
	TRY(transmit(card, NULL, IOE_CARD_VERIFY, filled, sizeof(filled)));
	TRY(send_piece(card, head, sizeof(head)));
	TRY(send_piece(card, order->plaintext, order->plaintext_len));
	TRY(send_piece(card, order->ad, order->ad_len));
	TRY(send_piece(card, order->keys, (size_t)order->receivers * IOE_GSC_DESTINATION_KEY_SIZE));

	uint16_t status = transmit(card, NULL, IOE_CARD_SIGNCRYPT, NULL, 0);

	/* A reader of real cards must also stop at the end of its buffer. */
	while ((status & 0xff00) == IOE_CARD_MORE) {
		status = transmit(card, &message, IOE_CARD_GET_RESPONSE, NULL, status & 0xff);
	}
	return status;
}
