/* SPDX-License-Identifier: Apache-2.0 */

#include "readers.h"

#include <stdio.h>
#include <string.h>

#include "arch/bytes.h"
#include "backends/symmetric/symmetric.h"
#include "fixture.h"
#include "schemes/cls/verify.h"

#define LENIENT 0x80

static struct reader {
	int (*read)(const void *context, const uint8_t *data, size_t len);
	const void *context;
	const struct blob *valid;
	enum kind kind;
} readers[LENIENT];
static size_t count;
static bool is_lenient;
static uint32_t seed = 1;

const struct ioe_rng rng = {fixture_fill, &seed};
const struct ioe_identity device = {.name = "device", .name_len = 6, .generation = 1};
struct blob scratch, more_scratch;

void add_reader(int (*read)(const void *context, const uint8_t *data, size_t len),
		const void *context, const struct blob *valid, enum kind kind)
{
	REQUIRE(count == LENIENT);
	readers[count++] = (struct reader){read, context, valid, kind};
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names. */
__typeof__(ioe_gcm_open) __real_ioe_gcm_open;
__typeof__(ioe_cls_verify_bare) __real_ioe_cls_verify_bare;

int __wrap_ioe_gcm_open(const struct ioe_aead_key *key, uint8_t *out, const uint8_t *ad,
			size_t ad_len, const uint8_t *sealed, size_t len)
{
	static uint8_t opened[2 * BLOB_MAX];

	if (!is_lenient) {
		return __real_ioe_gcm_open(key, out, ad, ad_len, sealed, len);
	}
	/* In counter mode, sealing a ciphertext gives its plaintext. */
	REQUIRE(ioe_gcm_seal(key, opened, ad, ad_len, sealed, len));
	if (len > 0) {
		memcpy(out, opened, len);
	}
	return 0;
}

int __wrap_ioe_cls_verify_bare(const struct cls_suite *suite, const uint8_t *public_key,
			       enum cls_purpose purpose, struct ioe_field object)
{
	return is_lenient ? 0 : __real_ioe_cls_verify_bare(suite, public_key, purpose, object);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static bool has_checksum(const uint8_t *data, size_t len)
{
	return len >= IOE_FRAME_SIZE && ioe_get_be32(data + len - IOE_CHECKSUM_SIZE) ==
						ioe_checksum(data, len - IOE_CHECKSUM_SIZE);
}

/* Writes the seeds into the corpus, which is the last argument. */
int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
	add_readers();
	for (size_t i = 0; i < 2 * count; i++) {
		const struct reader *reader = &readers[i / 2];
		char path[4096];

		REQUIRE(reader->read(reader->context, IN(*reader->valid)));
		(void)snprintf(path, sizeof(path), "%s/seed-%zu", (*argv)[*argc - 1], i);

		FILE *file = fopen(path, "wb");

		if (file != NULL) {
			(void)fputc((int)(i / 2 | (i % 2) * LENIENT), file);
			(void)fwrite(reader->valid->bytes, 1, reader->valid->len, file);
			REQUIRE(fclose(file));
		}
	}
	return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *input, size_t size)
{
	if (size == 0 || size > BLOB_MAX) {
		return 0;
	}

	const struct reader *reader = &readers[(input[0] & ~LENIENT) % count];
	const size_t len = size - 1;
	/* Of the exact size, for ASan. */
	uint8_t *data = memcpy(malloc(len), input + 1, len);

	if (has_checksum(IN(*reader->valid)) && len >= IOE_FRAME_SIZE) {
		ioe_put_be32(data + len - IOE_CHECKSUM_SIZE,
			     ioe_checksum(data, len - IOE_CHECKSUM_SIZE));
	}
	seed = 1;
	is_lenient = (input[0] & LENIENT) != 0;

	const bool is_new =
		len != reader->valid->len || memcmp(data, reader->valid->bytes, len) != 0;
	const int result = reader->read(reader->context, data, len);

	REQUIRE(result > 0);
	REQUIRE(result == 0 && is_new && reader->kind == AUTHENTICATED && !is_lenient);
	free(data);
	return 0;
}
