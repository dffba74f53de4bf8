/* SPDX-License-Identifier: Apache-2.0 */

/*
 * A power cut can leave a record's data without its entry. Zephyr 4.3 then writes the next record
 * over that data, which spoils it on flash that must be erased first.
 */

#include "port/zephyr/zms_guard.h"

#include <zephyr/drivers/flash.h>

#include <ioe/keys.h>

#include "wire/try.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names. */
int __real_zms_mount(struct zms_fs *fs);

#ifndef CONFIG_SETTINGS_ZMS
/* For secure storage, which can use ZMS without settings. */
int __wrap_zms_mount(struct zms_fs *fs)
{
	return ioe_zms_mount(fs);
}
#endif
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

int ioe_zms_mount(struct zms_fs *fs)
{
	IOE_TRY(__real_zms_mount(fs));

	const struct flash_parameters *flash = fs->flash_parameters;

	if ((flash_params_get_erase_cap(flash) & FLASH_ERASE_C_EXPLICIT) == 0) {
		return 0;
	}

	/* An address is a sector's number above 32 bits of offset. */
	const uint64_t sector = fs->ate_wra & GENMASK64(63, 32);
	const off_t start = fs->offset + (off_t)((sector >> 32) * fs->sector_size);
	uint8_t bytes[32];

	for (uint32_t at = (uint32_t)fs->data_wra; at < (uint32_t)fs->ate_wra;
	     at += sizeof(bytes)) {
		const size_t len = MIN(sizeof(bytes), (uint32_t)fs->ate_wra - at);

		IOE_TRY(flash_read(fs->flash_device, start + (off_t)at, bytes, len));
		for (size_t i = 0; i < len; i++) {
			if (bytes[i] != flash->erase_value) {
				fs->data_wra = sector | (uint32_t)ROUND_UP(at + i + 1,
									   flash->write_block_size);
			}
		}
	}
	ioe_wipe(bytes, sizeof(bytes));
	/* The entry that closes a sector may be torn too, and only the same bytes can go over it.
	 */
	IOE_TRY(flash_read(fs->flash_device, start + (off_t)(fs->sector_size - 2 * fs->ate_size),
			   bytes, 8));

	const bool is_erased = bytes[0] == flash->erase_value && memcmp(bytes, bytes + 1, 7) == 0;

	return is_erased ? 0 : zms_sector_use_next(fs);
}
