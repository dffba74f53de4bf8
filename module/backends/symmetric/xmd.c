/* SPDX-License-Identifier: Apache-2.0 */

/* expand_message_xmd (RFC 9380) on whichever SHA-256 the build has. */

#include <string.h>

#include "backends/symmetric/symmetric.h"

static int finish_with_tag(struct ioe_sha256 *hash, uint8_t *digest, uint8_t counter,
			   const char *tag)
{
	const uint8_t tag_len = (uint8_t)strlen(tag);

	ioe_sha256_update(hash, &counter, 1);
	ioe_sha256_update(hash, (const uint8_t *)tag, tag_len);
	ioe_sha256_update(hash, &tag_len, 1);
	return ioe_sha256_finish(hash, digest);
}

int ioe_expand_message(uint8_t *out, uint8_t blocks, const char *tag, const uint8_t *message,
		       size_t message_len)
{
	static const uint8_t zero_block[64];
	const size_t len = (size_t)blocks * IOE_SHA256_SIZE;
	uint8_t first[IOE_SHA256_SIZE];
	struct ioe_sha256 hash;

	ioe_sha256_start(&hash);
	ioe_sha256_update(&hash, zero_block, sizeof(zero_block));
	ioe_sha256_update(&hash, message, message_len);
	ioe_sha256_update(&hash, (const uint8_t[]){(uint8_t)(len >> 8), (uint8_t)len}, 2);

	int err = finish_with_tag(&hash, first, 0, tag);

	for (uint8_t done = 0; err == 0 && done < blocks; done++, out += IOE_SHA256_SIZE) {
		const uint8_t *previous = done > 0 ? out - IOE_SHA256_SIZE : zero_block;

		for (size_t i = 0; i < IOE_SHA256_SIZE; i++) {
			out[i] = first[i] ^ previous[i];
		}
		ioe_sha256_start(&hash);
		ioe_sha256_update(&hash, out, IOE_SHA256_SIZE);
		err = finish_with_tag(&hash, out, done + 1, tag);
	}
	return err;
}
