/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * A smart card's application (CONFIG_IOE_CARD), which sends gsc messages for whoever gives its PIN.
 * Its commands follow ISO 7816-4, and docs/formats.md has their bytes. See keys.h for the
 * conventions. It is the card of Ricci et al., but on BLS12-381, because their BN254 has only about
 * 100 bits of security.
 *
 * Each PIN and each challenge adds an entry to a log in flash before anything else happens. The
 * entry spends the try, and its number goes into the message's nonces, so neither pulling the card
 * out nor a stuck generator repeats one. Each entry erases one of seven blocks.
 *
 * Nothing that a reader can see tells locked cards apart: the answers to reset and to SELECT, the
 * lengths, the status words, the instructions that run, and the way that the flash is written.
 * docs/card.md has the exceptions.
 */

#ifndef IOE_CARD_H_
#define IOE_CARD_H_

#include <ioe/gsc.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The application's name, for SELECT. Leave out its last byte, which is a NUL. */
extern const char ioe_card_aid[9];
/** The answer to reset. Leave out its last byte, which is a NUL. */
extern const char ioe_card_atr[10];

/** A class byte and an instruction byte. P1 and P2 are 0, except in SELECT. */
enum ioe_card_command {
	/**
	 * After the lock. Its data is the PIN in ASCII, filled up to 8 bytes with `FF`. With no
	 * data, it says whether a PIN has been given.
	 */
	IOE_CARD_VERIFY = 0x0020,
	/** Ends personalisation. The card must have a PIN and a lasting credential. */
	IOE_CARD_LOCK = 0x0044,
	/** Gives 16 bytes, once the card has a key. */
	IOE_CARD_GET_CHALLENGE = 0x0084,
	/**
	 * Comes first, with P1 `04` and the data `F0 69 6F 65 67 73 63 01`. The answer ends with
	 * `03`, or with `05` once the card is locked. With P2 `0C` there is no answer.
	 */
	IOE_CARD_SELECT = 0x00a4,
	/** Fetches a result, after the status `61xx`. */
	IOE_CARD_GET_RESPONSE = 0x00c0,
	/**
	 * Makes one message for each right PIN. The plaintext and the associated data have at most
	 * 304 bytes together. If there are several receivers, each takes 24 of those.
	 */
	IOE_CARD_SIGNCRYPT = 0x802a,
	/** Before the lock. Its data is the card's key (32). It erases the credentials and the PIN.
	 */
	IOE_CARD_PUT_KEY = 0x80d8,
	/** Straight after a challenge. It brings a PIN, a credential or nothing, encrypted. */
	IOE_CARD_LOAD = 0x80e8,
	/** Is added to all but the last SIGNCRYPT, when the data needs several. */
	IOE_CARD_CHAINED = 0x1000,
};

/** The status word that ends each answer. */
enum ioe_card_status {
	/** Success. */
	IOE_CARD_DONE = 0x9000,
	/** A result waits. The low byte is the length to ask for, where 0 is 256. */
	IOE_CARD_MORE = 0x6100,
	/** Send the command again, and ask for the length in the low byte. */
	IOE_CARD_ASK_AGAIN = 0x6c00,
	/** It never says how many tries are left, or a reader could mark a card. */
	IOE_CARD_WRONG_PIN = 0x6300,
	/** The flash did not keep what was written. */
	IOE_CARD_MEMORY_FAILED = 0x6581,
	/** The data has a wrong length. */
	IOE_CARD_WRONG_LENGTH = 0x6700,
	/** Another command came within a chain. */
	IOE_CARD_CHAIN_BROKEN = 0x6883,
	/** Only SIGNCRYPT can be chained. */
	IOE_CARD_CANNOT_CHAIN = 0x6884,
	/** SIGNCRYPT lacks its PIN, or a LOAD is not for this card and challenge. */
	IOE_CARD_DENIED = 0x6982,
	/** No tries are left. Loading a new PIN unblocks the card. */
	IOE_CARD_BLOCKED = 0x6983,
	/** The command is out of order. */
	IOE_CARD_NOT_NOW = 0x6985,
	/** A key or a credential is malformed, or there is no receiver. */
	IOE_CARD_BAD_DATA = 0x6a80,
	/** SELECT named another application. */
	IOE_CARD_NOT_FOUND = 0x6a82,
	/** The message needs more than IOE_CARD_ROOM. */
	IOE_CARD_NO_ROOM = 0x6a84,
	/** P1 or P2 is wrong. */
	IOE_CARD_BAD_PARAMETERS = 0x6a86,
	/** The instruction is unknown. */
	IOE_CARD_BAD_INSTRUCTION = 0x6d00,
	/** The card has no logical channels, and no secure messaging. */
	IOE_CARD_BAD_CLASS = 0x6e00,
	/** The random generator or a backend failed. */
	IOE_CARD_FAILED = 0x6f00,
};

/** The last byte of the answer to SELECT. */
enum ioe_card_life {
	IOE_CARD_OPEN = 0x03,
	IOE_CARD_LOCKED = 0x05,
};

/** The key that the card shares with its issuer. */
#define IOE_CARD_KEY_SIZE        32
/** What GET CHALLENGE gives. */
#define IOE_CARD_CHALLENGE_SIZE  16
/** A shorter PIN is filled up with 0xff. */
#define IOE_CARD_PIN_SIZE        8
/** The card blocks after this many wrong PINs in a row. */
#define IOE_CARD_PIN_TRIES       3
/** For a message's plaintext and associated data, and 24 bytes a receiver if there are several. */
#define IOE_CARD_ROOM            304
/** A period in four big-endian bytes, or 0 for the lasting key, and a member key. */
#define IOE_CARD_CREDENTIAL_SIZE (4 + IOE_GSC_MEMBER_KEY_SIZE)
/** What ioe_card_seal() adds. */
#define IOE_CARD_SEAL_OVERHEAD   32

/** What the port erases at once. */
#define IOE_CARD_BLOCK_SIZE  4096
/** The flash that the application needs. */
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
	/** Is given to `erase` and `write`. */
	void *context;
	/** The chip's random generator. */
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

/**
 * Starts the application. Call it whenever the card is powered or reset.
 *
 * @param card Is wiped, so it forgets any PIN that was given.
 * @param port Lent for the card's life.
 */
void ioe_card_reset(struct ioe_card *card, const struct ioe_card_port *port);

/**
 * Carries out one short APDU, and returns an ioe_card_status, which is sent after the response.
 *
 * @param card         After ioe_card_reset().
 * @param response     Is set to at most 256 bytes, which last until the next call.
 * @param response_len Is set to their number, which may be 0.
 * @param command      The whole APDU.
 * @param command_len  Its length.
 */
uint16_t ioe_card_run(struct ioe_card *card, const uint8_t **response, size_t *response_len,
		      const uint8_t *command, size_t command_len);

/**
 * Takes one command in the T=0 protocol, and answers it.
 *
 * @param card    After ioe_card_reset().
 * @param receive Waits for the next byte from the reader.
 * @param send    Sends a byte to the reader, and waits until it has gone.
 */
void ioe_card_serve_t0(struct ioe_card *card, uint8_t (*receive)(void), void (*send)(uint8_t byte));

/**
 * Makes the data of a LOAD command, at the issuer. Only the card with that key can open it, and
 * only straight after it has given that challenge.
 *
 * @param rng          The issuer's random generator.
 * @param sealed       Gets the command's data. It must not overlap an input.
 * @param sealed_len   Its room, and then its length: IOE_CARD_SEAL_OVERHEAD more than the contents.
 * @param card_key     The key that PUT KEY gave to the card.
 * @param challenge    What the card has just given.
 * @param contents     A credential, a new PIN, or nothing, which only tests the key.
 * @param contents_len Its length.
 */
int ioe_card_seal(const struct ioe_rng *rng, uint8_t *sealed, size_t *sealed_len,
		  const uint8_t card_key[IOE_CARD_KEY_SIZE],
		  const uint8_t challenge[IOE_CARD_CHALLENGE_SIZE], const uint8_t *contents,
		  size_t contents_len);

#ifdef __cplusplus
}
#endif

#endif /* IOE_CARD_H_ */
