/* SPDX-License-Identifier: Apache-2.0 */

/* The manager's side of periods. All of it follows from its key and the members' lasting ids. */

#include <string.h>

#include "arch/bytes.h"
#include "schemes/gsc/periods.h"
#include "schemes/gsc/scheme.h"

/* Secret. */
struct manager {
	struct ioe_field s;
	struct gsc_periods_head head;
	struct ioe_scalar exponent, id;
	struct ioe_g1 sk;
};

static int read_manager(struct manager *m, const uint8_t *key, size_t key_len)
{
	struct ioe_reader reader;

	ioe_read_start(&reader, IOE_TYPE_GSC_MANAGER_KEY, GSC_SUITE, key, key_len);
	m->s = ioe_read_field(&reader, GSC_SCALAR_SIZE);

	const uint8_t *P = ioe_read(&reader, IOE_G2_SIZE);

	IOE_TRY(ioe_read_end(&reader));
	return ioe_gsc_fingerprint(m->head.fingerprint, P);
}

static int derive_exponent(struct manager *m, uint32_t period)
{
	uint8_t number[4];

	ioe_put_be32(number, period);
	return ioe_hash_to_scalar(&ioe_gsc_domain, &m->exponent, "period",
				  IOE_FIELDS(m->s, {number, sizeof(number)}));
}

/* With s, since a lasting id is shown to gateways when it is revoked. */
static int derive_seed(struct manager *m, const uint8_t *lasting_id)
{
	return ioe_hash(&ioe_gsc_domain, m->head.seed, "periods",
			IOE_FIELDS(m->s, {lasting_id, IOE_GSC_ID_SIZE}));
}

static int wiped(struct manager *m, int result)
{
	ioe_wipe(m, sizeof(*m));
	return ioe_clear_stack(G2_DEPTH, result);
}

IOE_SECRET_FRAME static int make_group(struct manager *m, uint8_t *group_key, struct ioe_field key,
				       uint32_t period)
{
	uint8_t *fields = ioe_record_start(group_key, IOE_TYPE_GSC_PERIOD_GROUP, GSC_SUITE);
	struct ioe_g2 P;

	IOE_TRY(read_manager(m, key.data, key.len));
	IOE_TRY(derive_exponent(m, period));
	ioe_g2_mul(&P, &ioe_g2_generator, &m->exponent);
	memcpy(fields, m->head.fingerprint, GSC_FINGERPRINT_SIZE);
	ioe_put_be32(fields + GSC_FINGERPRINT_SIZE, period);
	IOE_TRY(ioe_g2_encode(fields + GSC_PERIOD_NAME_SIZE, &P));
	ioe_declassify(group_key, IOE_GSC_PERIOD_GROUP_SIZE);
	return 0;
}

int ioe_gsc_period_group(uint8_t group_key[IOE_GSC_PERIOD_GROUP_SIZE], const uint8_t *manager_key,
			 size_t manager_key_len, uint32_t period)
{
	struct manager m;

	return wiped(&m, make_group(&m, group_key, (struct ioe_field){manager_key, manager_key_len},
				    period));
}

/* sk = g^(1/(s + id)), with the s and the id of each period. */
IOE_SECRET_FRAME static int issue(struct manager *m, uint8_t *periods, struct ioe_field key,
				  const uint8_t *lasting_id, uint32_t first, uint32_t count)
{
	uint8_t *out = ioe_record_start(periods, IOE_TYPE_GSC_PERIODS, GSC_SUITE);

	IOE_TRY(read_manager(m, key.data, key.len));
	IOE_TRY(derive_seed(m, lasting_id));
	ioe_put_be32(m->head.first, first);
	out = ioe_append(out, (struct ioe_field){(const uint8_t *)&m->head, sizeof(m->head)});
	for (uint32_t i = 0; i < count; i++, out += IOE_G1_SIZE) {
		IOE_TRY(derive_exponent(m, first + i));
		IOE_TRY(ioe_gsc_period_id(&m->id, m->head.seed, first + i));
		ioe_scalar_add(&ioe_pairing_order, &m->exponent, &m->exponent, &m->id);
		ioe_scalar_invert(&ioe_pairing_order, &m->exponent, &m->exponent);
		ioe_g1_table_mul(&m->sk, &ioe_g1_generator_table, &m->exponent);
		IOE_TRY(ioe_g1_encode(out, &m->sk));
	}
	ioe_record_seal(periods, (size_t)(out - periods));
	return 0;
}

int ioe_gsc_periods_issue(uint8_t *periods, size_t *periods_len, const uint8_t *manager_key,
			  size_t manager_key_len, const uint8_t lasting_id[IOE_GSC_ID_SIZE],
			  uint32_t first, uint32_t count)
{
	const size_t size =
		IOE_FRAME_SIZE + sizeof(struct gsc_periods_head) + (size_t)count * IOE_G1_SIZE;
	struct manager m;

	if (count == 0 || count > IOE_GSC_PERIODS_MAX) {
		return IOE_ERR_LENGTH;
	}
	IOE_TRY(ioe_output_check(periods, periods_len, size));

	const int err = issue(&m, periods, (struct ioe_field){manager_key, manager_key_len},
			      lasting_id, first, count);

	if (err == 0) {
		*periods_len = size;
	} else {
		ioe_wipe(periods, size);
	}
	return wiped(&m, err);
}

IOE_SECRET_FRAME static int derive_ids(struct manager *m, uint8_t *ids, size_t count,
				       struct ioe_field key, uint32_t period)
{
	IOE_TRY(read_manager(m, key.data, key.len));
	for (uint8_t *id = ids; count > 0; count--, id += IOE_GSC_ID_SIZE) {
		IOE_TRY(derive_seed(m, id));
		IOE_TRY(ioe_gsc_period_id(&m->id, m->head.seed, period));
		ioe_scalar_encode(&ioe_pairing_order, id, &m->id);
	}
	return 0;
}

int ioe_gsc_period_ids(uint8_t *ids, size_t count, const uint8_t *manager_key,
		       size_t manager_key_len, uint32_t period)
{
	struct manager m;

	return wiped(&m, derive_ids(&m, ids, count,
				    (struct ioe_field){manager_key, manager_key_len}, period));
}
