/* SPDX-License-Identifier: Apache-2.0 */

/* Records in PSA's internal trusted or protected storage, which share one interface. */

#include "fleet/keys/key_record.h"
#include "port/zephyr/store.h"
#include "port/zephyr/partition.h"
#include "port/zephyr/psa_guard.h"

#ifdef CONFIG_IOE_SERVICE_STORE_PSA_ITS
#include <psa/internal_trusted_storage.h>
#define STORAGE(call) psa_its_##call
#else
#include <psa/protected_storage.h>
#define STORAGE(call) psa_ps_##call
#endif

#ifdef CONFIG_IOE_SERVICE_TFM_RECORDS
#define PIECES(size) DIV_ROUND_UP(size, STORE_RECORD_MAX)
#define STATES       (9 + GATEWAYS_MAX + 3 * HAS_READINGS)
/* The old and the new bulletin, each with its issuer; and a login's three keys and a new one. */
#define LONG_RECORDS                                                                               \
	(IS_ENABLED(CONFIG_IOE_BULLETIN) * 2 * (1 + PIECES(CONFIG_IOE_SERVICE_DATA_SIZE)) +        \
	 IS_ENABLED(CONFIG_IOE_LOGIN) * 4 * PIECES(sizeof(struct key_record)))
#define SLOTS COND_CODE_1(CONFIG_IOE_SERVICE_GATEWAY, (2 * CONFIG_IOE_SERVICE_REPLAY_SLOTS), (0))

BUILD_ASSERT(CONFIG_IOE_SERVICE_TFM_RECORDS >=
		     CONFIG_IOE_SERVICE_HANDLES + STATES + LONG_RECORDS + SLOTS,
	     "TF-M's storage has too few records. Raise CONFIG_TFM_ITS_NUM_ASSETS, or raise TF-M's "
	     "PS_NUM_ASSETS and CONFIG_IOE_SERVICE_TFM_RECORDS, whose help has the sum");
#endif

static psa_storage_uid_t uid_of(enum ioe_shelf shelf, uint16_t index)
{
	return CONFIG_IOE_SERVICE_PSA_UID_BASE + ((psa_storage_uid_t)shelf << 16 | index);
}

static int translate(psa_status_t status)
{
	switch (status) {
	case PSA_SUCCESS:
		return 0;
	case PSA_ERROR_DOES_NOT_EXIST:
		return IOE_ERR_NOT_FOUND;
	case PSA_ERROR_INSUFFICIENT_STORAGE:
		return IOE_ERR_FULL;
	case PSA_ERROR_INVALID_SIGNATURE:
	case PSA_ERROR_DATA_CORRUPT:
		return IOE_ERR_CORRUPT;
	default:
		return IOE_ERR_STORAGE;
	}
}

/* Zephyr's own implementation encrypts through Mbed TLS's table of keys, which has no lock. */
static K_MUTEX_DEFINE(lock);

#define EXCLUSIVELY(call)                                                                          \
	({                                                                                         \
		(void)k_mutex_lock(&lock, K_FOREVER);                                              \
		ioe_psa_enter();                                                                   \
		const psa_status_t exclusive_status = (call);                                      \
		ioe_psa_leave();                                                                   \
		(void)k_mutex_unlock(&lock);                                                       \
		translate(exclusive_status);                                                       \
	})

int ioe_flash_read(void *unused, enum ioe_shelf shelf, uint16_t index, uint8_t *out, size_t *len)
{
	struct psa_storage_info_t info;
	const int err = EXCLUSIVELY(STORAGE(get_info)(uid_of(shelf, index), &info));

	/* Zephyr's secure storage may rest on settings. */
	IOE_TRY(err != 0 && ioe_partition_has_failed() ? IOE_ERR_STORAGE : err);
	if (info.size > *len) {
		return IOE_ERR_LENGTH;
	}
	return EXCLUSIVELY(STORAGE(get)(uid_of(shelf, index), 0, info.size, out, len));
}

int ioe_flash_write(void *unused, enum ioe_shelf shelf, uint16_t index, const uint8_t *record,
		    size_t len)
{
	return EXCLUSIVELY(STORAGE(set)(uid_of(shelf, index), len, record, PSA_STORAGE_FLAG_NONE));
}

int ioe_flash_remove(void *unused, enum ioe_shelf shelf, uint16_t index)
{
	const int err = EXCLUSIVELY(STORAGE(remove)(uid_of(shelf, index)));

	return err == IOE_ERR_NOT_FOUND ? 0 : err;
}
