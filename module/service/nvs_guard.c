/* SPDX-License-Identifier: Apache-2.0 */

/*
 * If the power fails in a write that exactly fills a sector, Zephyr 4.3 ends nvs_mount() with
 * the result of its last comparison, 1, and does so at every start. The mount is otherwise whole.
 * The linker sends the call here, so that no such cut loses every key.
 */

#include <zephyr/fs/nvs.h>

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names. */
int __real_nvs_mount(struct nvs_fs *fs);

int __wrap_nvs_mount(struct nvs_fs *fs)
{
	const int result = __real_nvs_mount(fs);

	if (result <= 0 || fs->data_wra != fs->ate_wra) {
		return result;
	}
#ifdef CONFIG_NVS_LOOKUP_CACHE
	/* Every search then starts at the latest entry. */
	for (size_t i = 0; i < ARRAY_SIZE(fs->lookup_cache); i++) {
		fs->lookup_cache[i] = fs->ate_wra;
	}
#endif
	fs->ready = true;
	return 0;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
