/* SPDX-License-Identifier: Apache-2.0 */

#include "store.h"

#include <avr/eeprom.h>

#define ERASED 0xff

static struct ioe_avr_random stream;

const struct ioe_rng store_rng = {ioe_avr_random_fill, &stream};

int store_start(void)
{
	return ioe_avr_random_start(&stream, STORE_SEED);
}

bool store_has(const uint8_t *record)
{
	return eeprom_read_byte(record) != ERASED;
}

int store_read(uint8_t *out, size_t size, const uint8_t *record)
{
	const uint8_t len = eeprom_read_byte(record);

	if (len > size) {
		return len == ERASED ? IOE_ERR_NOT_FOUND : IOE_ERR_CORRUPT;
	}
	eeprom_read_block(out, record + 1, len);
	return len;
}

static bool write_byte(uint8_t *address, uint8_t value)
{
	eeprom_write_byte(address, value);
	return eeprom_read_byte(address) == value;
}

/* The length goes last, so that a new record is absent until it is whole. */
int store_write(uint8_t *record, const uint8_t *bytes, size_t len)
{
	for (size_t i = 0; i < len; i++) {
		if (!write_byte(record + 1 + i, bytes[i])) {
			return IOE_ERR_STORAGE;
		}
	}
	return write_byte(record, (uint8_t)len) ? 0 : IOE_ERR_STORAGE;
}

bool store_erase(uint8_t *from, const uint8_t *to)
{
	bool is_erased = true;

	for (; from < to; from++) {
		eeprom_update_byte(from, ERASED);
		is_erased &= !store_has(from);
	}
	return is_erased;
}

__attribute__((noinline)) int store_load_signer(struct ioe_cls_signer *signer)
{
	uint8_t key[IOE_CLS_KEY_MAX_SIZE];
	const int len = store_read(key, sizeof(key), STORE_KEY);
	const int err = len < 0 ? len : ioe_cls_signer_load(signer, key, (size_t)len);

	ioe_wipe(key, sizeof(key));
	return err;
}

__attribute__((noinline)) int store_load_verifier(struct ioe_cls_verifier *verifier)
{
	uint8_t authority[IOE_CLS_AUTHORITY_MAX_SIZE];
	const int len = store_read(authority, sizeof(authority), STORE_AUTHORITY);

	return len < 0 ? len
		       : ioe_cls_verifier_load(verifier, NULL, NULL, 0, authority, (size_t)len);
}
