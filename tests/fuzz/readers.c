/* SPDX-License-Identifier: Apache-2.0 */

#include "readers.h"

#include <stdio.h>
#include <string.h>

#include "arch/bytes.h"
#include "fixture.h"
#include "leniency.h"
#include "wire/record.h"

#define LENIENT 0x80

static struct reader {
	int (*read)(const void *context, const uint8_t *data, size_t len);
	const void *context;
	const struct blob *valid;
	enum kind kind;
} readers[LENIENT];
static size_t count;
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
	probe_forget_coverage();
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
	probe_is_lenient = (input[0] & LENIENT) != 0;

	const bool is_new =
		len != reader->valid->len || memcmp(data, reader->valid->bytes, len) != 0;
	const int result = reader->read(reader->context, data, len);

	REQUIRE(result > 0);
	REQUIRE(result == 0 && is_new && reader->kind == AUTHENTICATED && !probe_is_lenient);
	free(data);
	return 0;
}
