/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * A smart card's application (CONFIG_IOE_CARD), which sends gsc messages for whoever gives its PIN.
 * docs/card.md has the commands, which follow ISO 7816-4. See keys.h for the conventions.
 */

#ifndef IOE_CARD_H_
#define IOE_CARD_H_

#include <ioe/gsc.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The application's name, for SELECT, and the answer to reset. Both end with a NUL to leave out.
 */
extern const char ioe_card_aid[9];
extern const char ioe_card_atr[10];

/** A class byte and an instruction byte. */
enum ioe_card_command {
	IOE_CARD_VERIFY = 0x0020,
	IOE_CARD_LOCK = 0x0044,
	IOE_CARD_GET_CHALLENGE = 0x0084,
	IOE_CARD_SELECT = 0x00a4,
	IOE_CARD_GET_RESPONSE = 0x00c0,
	IOE_CARD_SIGNCRYPT = 0x802a,
	IOE_CARD_PUT_KEY = 0x80d8,
	IOE_CARD_LOAD = 0x80e8,
	/** Added to all but the last command of a chain. */
	IOE_CARD_CHAINED = 0x1000,
};

enum ioe_card_status {
	IOE_CARD_DONE = 0x9000,
	/** The low byte of these two is the length to ask for, where 0 is 256. */
	IOE_CARD_MORE = 0x6100,
	IOE_CARD_ASK_AGAIN = 0x6c00,
	IOE_CARD_WRONG_PIN = 0x6300,
	IOE_CARD_MEMORY_FAILED = 0x6581,
	IOE_CARD_WRONG_LENGTH = 0x6700,
	IOE_CARD_CHAIN_BROKEN = 0x6883,
	IOE_CARD_CANNOT_CHAIN = 0x6884,
	IOE_CARD_DENIED = 0x6982,
	IOE_CARD_BLOCKED = 0x6983,
	IOE_CARD_NOT_NOW = 0x6985,
	IOE_CARD_BAD_DATA = 0x6a80,
	IOE_CARD_NOT_FOUND = 0x6a82,
	IOE_CARD_NO_ROOM = 0x6a84,
	IOE_CARD_BAD_PARAMETERS = 0x6a86,
	IOE_CARD_BAD_INSTRUCTION = 0x6d00,
	IOE_CARD_BAD_CLASS = 0x6e00,
	IOE_CARD_FAILED = 0x6f00,
};

/** The last byte of the answer to SELECT. */
enum ioe_card_life {
	IOE_CARD_OPEN = 0x03,
	IOE_CARD_LOCKED = 0x05,
};

#define IOE_CARD_KEY_SIZE        32
#define IOE_CARD_CHALLENGE_SIZE  16
/** A shorter PIN is filled up with 0xff. */
#define IOE_CARD_PIN_SIZE        8
#define IOE_CARD_PIN_TRIES       3
/** For a message's plaintext and associated data, and 24 bytes a receiver if there are several. */
#define IOE_CARD_ROOM            304
/** A period in four big-endian bytes, or 0 for the lasting key, and a member key. */
#define IOE_CARD_CREDENTIAL_SIZE (4 + IOE_GSC_MEMBER_KEY_SIZE)
/** What ioe_card_seal() adds. */
#define IOE_CARD_SEAL_OVERHEAD   32

#define IOE_CARD_BLOCK_SIZE  4096
#define IOE_CARD_MEMORY_SIZE 65536

/** Stack that a command needs on a Cortex-M, apart from the port's. */
#if IOE_GSC_SEND_STACK_SIZE < 4096
#define IOE_CARD_STACK_SIZE 1120
#else
#define IOE_CARD_STACK_SIZE IOE_GSC_SEND_STACK_SIZE
#endif

/**
 * What a chip lends the application. The power may fail within any call. Each must take as long at
 * any offset and with any bytes, as must reading, or a reader could tell cards apart.
 */
struct ioe_card_port {
	/** IOE_CARD_MEMORY_SIZE lasting bytes, aligned to 8. Nothing else may read them. */
	const uint8_t *memory;
	/** Sets the block that starts there to 0xff. The application reads back what it stores. */
	void (*erase)(void *context, size_t offset);
	/** Into erased bytes. The offset, the data and the length are aligned to 8. */
	void (*write)(void *context, size_t offset, const void *data, size_t len);
	void *context;
	const struct ioe_rng *rng;
};

/** All of the application's RAM, with its buffer for APDUs. */
struct ioe_card {
#ifdef CONFIG_IOE_CLS_P384
	uint64_t opaque[107];
#else
	uint64_t opaque[105];
#endif
	const void *opaque_pointers[4];
} __attribute__((aligned(8)));

/** Call it whenever the card is powered or reset. The port is lent for the card's life. */
void ioe_card_reset(struct ioe_card *card, const struct ioe_card_port *port);

/**
 * Carries out one short APDU, and returns an ioe_card_status, which is sent after the response.
 *
 * @param response Is set to at most 256 bytes, which last until the next call.
 */
uint16_t ioe_card_run(struct ioe_card *card, const uint8_t **response, size_t *response_len,
		      const uint8_t *command, size_t command_len);

/** Takes one command in the T=0 protocol, and answers it. Both functions wait for their byte. */
void ioe_card_serve_t0(struct ioe_card *card, uint8_t (*receive)(void), void (*send)(uint8_t byte));

/**
 * Makes the data of a LOAD command, at the issuer. Only the card with that key can open it, and
 * only straight after it has given that challenge.
 *
 * @param contents A credential, a new PIN, or nothing, which only tests the key.
 */
int ioe_card_seal(const struct ioe_rng *rng, uint8_t *sealed, size_t *sealed_len,
		  const uint8_t card_key[IOE_CARD_KEY_SIZE],
		  const uint8_t challenge[IOE_CARD_CHALLENGE_SIZE], const uint8_t *contents,
		  size_t contents_len);

#ifdef __cplusplus
}
#endif

#endif /* IOE_CARD_H_ */
