/* SPDX-License-Identifier: Apache-2.0 */

/* A name is a length byte and its bytes. An identity is a name, generation, rights and expiry. */

#ifndef IOE_WIRE_IDENTITY_H_
#define IOE_WIRE_IDENTITY_H_

#include "wire/record.h"

/* These return the encoded bytes, which is what hashes take, or an empty field after an error. */
struct ioe_field ioe_read_name(struct ioe_reader *reader);
struct ioe_field ioe_read_identity(struct ioe_reader *reader);

/* IOE_ERR_ARGUMENT unless the name has 1 to IOE_NAME_MAX bytes. `encoded` points into `out`. */
int ioe_name_encode(struct ioe_field *encoded, uint8_t out[1 + IOE_NAME_MAX], const uint8_t *name,
		    size_t len);
int ioe_identity_encode(struct ioe_field *encoded, uint8_t out[IOE_IDENTITY_MAX_SIZE],
			const struct ioe_identity *identity);
/* `encoded` must have come from ioe_read_identity(). */
void ioe_identity_decode(struct ioe_identity *identity, struct ioe_field encoded);

bool ioe_identity_has_name(struct ioe_field identity, struct ioe_field name);

#endif /* IOE_WIRE_IDENTITY_H_ */
