/* SPDX-License-Identifier: Apache-2.0 */

/*
 * The C library, and the like. Each model checks all that its caller must ensure, and then allows
 * more outcomes than the real function has, which costs the solver far less than the exact one.
 */

#include "proof.h"

#include "arch/mp.h"

bool scramble_between(void *out, size_t len, size_t start, size_t end)
{
	const size_t at = __CPROVER_POINTER_OFFSET(out);

	if (at < start || at >= end) {
		return false;
	}
	REQUIRE(len <= end - at);
	__CPROVER_havoc_slice(out, end - at);
	return true;
}

__attribute__((weak)) bool scramble_more(void *out, size_t len)
{
	(void)out;
	(void)len;
	return false;
}

void scramble(void *out, size_t len)
{
	WRITABLE(out, len);
	if (len > 0 && !scramble_more(out, len)) {
		__CPROVER_havoc_slice(out, len);
	}
}

void *memmove(void *to, const void *from, size_t len)
{
	REQUIRE(to != NULL && from != NULL);
	READABLE(from, len);
	if (len > 0) {
#ifdef EXACT_COPIES
		uint8_t copy[len];

		WRITABLE(to, len);
		__CPROVER_array_copy(copy, (const uint8_t *)from);
		__CPROVER_array_replace((uint8_t *)to, copy);
#else
		/* It may be a record's type, or a name's length. */
		const uint8_t first = *(const uint8_t *)from;

		scramble(to, len);
		*(uint8_t *)to = first;
#endif
	}
	return to;
}

void *memcpy(void *to, const void *from, size_t len)
{
	const size_t to_at = __CPROVER_POINTER_OFFSET(to);
	const size_t from_at = __CPROVER_POINTER_OFFSET(from);

	REQUIRE(!__CPROVER_same_object(to, from) || to_at >= from_at + len ||
		from_at >= to_at + len);
	return memmove(to, from, len);
}

void *memset(void *out, int value, size_t len)
{
	(void)value;
	REQUIRE(out != NULL);
	scramble(out, len);
	return out;
}

int memcmp(const void *a, const void *b, size_t len)
{
	REQUIRE(a != NULL && b != NULL);
	READABLE(a, len);
	READABLE(b, len);
	return nondet_int();
}

size_t strlen(const char *text)
{
	size_t len = 0;

	while (text[len] != '\0') {
		len++;
	}
	return len;
}

void ioe_wipe(void *secret, size_t len)
{
	if (secret == NULL) {
		return;
	}
	if (__CPROVER_POINTER_OFFSET(secret) == 0 && __CPROVER_OBJECT_SIZE(secret) == len) {
		WRITABLE(secret, len);
		__CPROVER_havoc_object(secret);
	} else {
		scramble(secret, len);
	}
}

int ioe_clear_stack(size_t depth, int result)
{
	(void)depth;
	return result;
}

__attribute__((weak)) ioe_limb ioe_bytes_equal(const uint8_t *a, const uint8_t *b, size_t len)
{
	READABLE(a, len);
	READABLE(b, len);
	return any_bool() ? ~(ioe_limb)0 : 0;
}

/* In place of ioe_checksum(), so that a checksum keeps no input from the code behind it. */
uint32_t any_checksum(const uint8_t *data, size_t len)
{
	READABLE(data, len);
	return nondet_u32();
}

static int fill(void *context, uint8_t *out, size_t len)
{
	(void)context;
	scramble(out, len);
	return any_result();
}

const struct ioe_rng any_rng = {fill, NULL};
