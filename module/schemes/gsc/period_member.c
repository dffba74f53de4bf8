/* SPDX-License-Identifier: Apache-2.0 */

/* A member's side of periods. */

#include "schemes/gsc/periods.h"

#include <string.h>

#include "arch/bytes.h"
#include "schemes/gsc/scheme.h"

/* In 2004. A gateway that counts its epochs never gets there. */
#define FIRST_TIME 0x40000000U

uint32_t ioe_gsc_period_of(uint64_t epoch)
{
	return (uint32_t)epoch >= FIRST_TIME ? (uint32_t)epoch / (uint32_t)IOE_GSC_PERIOD_SECONDS
					     : 0;
}

int ioe_gsc_period_id(struct ioe_scalar *id, const uint8_t seed[IOE_SHA256_SIZE], uint32_t period)
{
	uint8_t number[4];

	ioe_put_be32(number, period);
	return ioe_hash_to_scalar(&ioe_gsc_domain, id, "period id",
				  IOE_FIELDS({seed, IOE_SHA256_SIZE}, {number, sizeof(number)}));
}

int ioe_gsc_periods_span(struct ioe_gsc_span *span, const uint8_t *periods, size_t periods_len)
{
	struct ioe_reader reader;

	ioe_read_start(&reader, IOE_TYPE_GSC_PERIODS, GSC_SUITE, periods, periods_len);

	const struct gsc_periods_head *head = (const void *)ioe_read(&reader, sizeof(*head));
	const size_t len = ioe_read_rest(&reader, IOE_CHECKSUM_SIZE).len;

	IOE_TRY(ioe_read_end(&reader));
	if (len == 0 || len % IOE_G1_SIZE != 0 || periods_len > IOE_GSC_PERIODS_MAX_SIZE) {
		return IOE_ERR_LENGTH;
	}
	memcpy(span->fingerprint, head->fingerprint, sizeof(span->fingerprint));
	span->first = ioe_get_be32(head->first);
	span->count = (uint32_t)len / IOE_G1_SIZE;
	return 0;
}

IOE_SECRET_FRAME static int gsc_period_key(uint8_t member_key[IOE_GSC_MEMBER_KEY_SIZE],
					   const uint8_t *periods, size_t periods_len,
					   uint32_t period)
{
	uint8_t name[IOE_G2_SIZE] = {0};
	struct ioe_gsc_span span;
	struct {
		struct ioe_scalar id;
		uint8_t bytes[GSC_SCALAR_SIZE];
	} s;

	IOE_TRY(ioe_gsc_periods_span(&span, periods, periods_len));
	if (period - span.first >= span.count) {
		return IOE_ERR_EXPIRED;
	}

	const struct gsc_periods_head *head = (const void *)(periods + IOE_HEADER_SIZE);
	const uint8_t *sk =
		(const uint8_t *)(head + 1) + (size_t)(period - span.first) * IOE_G1_SIZE;
	const int err = ioe_gsc_period_id(&s.id, head->seed, period);

	if (err == 0) {
		/* The proof hashes the period's name in place of its key, so a member need not
		 * store that. */
		memcpy(name, span.fingerprint, sizeof(span.fingerprint));
		ioe_put_be32(name + sizeof(span.fingerprint), period);
		ioe_scalar_encode(&ioe_pairing_order, s.bytes, &s.id);
		ioe_record_write(member_key, IOE_TYPE_GSC_MEMBER_KEY, GSC_SUITE,
				 IOE_FIELDS({s.bytes, sizeof(s.bytes)}, {sk, IOE_G1_SIZE},
					    {name, sizeof(name)}));
	}
	ioe_wipe(&s, sizeof(s));
	return err;
}

int ioe_gsc_period_key(uint8_t member_key[IOE_GSC_MEMBER_KEY_SIZE], const uint8_t *periods,
		       size_t periods_len, uint32_t period)
{
	return ioe_clear_stack(GSC_SEND_DEPTH,
			       gsc_period_key(member_key, periods, periods_len, period));
}
