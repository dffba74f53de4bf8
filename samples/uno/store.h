/* SPDX-License-Identifier: Apache-2.0 */

/* What the sample keeps in EEPROM. Each record has the library's checksum. */

#ifndef STORE_H_
#define STORE_H_

#include <stdbool.h>

#include <ioe/avr.h>
#include <ioe/cls.h>

/* A record is its length and its bytes. The places do not depend on the suite or the names. */
#define STORE_SEED      ((uint8_t *)0)
#define STORE_AUTHORITY ((uint8_t *)64)
#define STORE_PENDING   ((uint8_t *)128)
#define STORE_KEY       ((uint8_t *)320)
#define STORE_END       ((uint8_t *)512)

extern const struct ioe_rng store_rng;

/* Counts the boot. */
int store_start(void);

bool store_has(const uint8_t *record);
/* Returns the length, or IOE_ERR_NOT_FOUND or IOE_ERR_CORRUPT. */
int store_read(uint8_t *out, size_t size, const uint8_t *record);
int store_write(uint8_t *record, const uint8_t *bytes, size_t len);
/* False if a worn cell kept its value. */
bool store_erase(uint8_t *from, const uint8_t *to);

int store_load_signer(struct ioe_cls_signer *signer);
int store_load_verifier(struct ioe_cls_verifier *verifier);

#endif /* STORE_H_ */
