/* SPDX-License-Identifier: Apache-2.0 */

/* MCUmgr needs no code here. At each start, an enrolled device shows that it can sign. */

#include <zephyr/sys/printk.h>

#include <ioe/service.h>

static void show(const char *what, const uint8_t *bytes, size_t len)
{
	printk("%s ", what);
	for (size_t i = 0; i < len; i++) {
		printk("%02x", bytes[i]);
	}
	printk("\n");
}

int main(void)
{
	uint8_t key[IOE_CLS_PUBLIC_KEY_MAX_SIZE];
	uint8_t signature[IOE_CLS_SIGNATURE_MAX_SIZE];
	size_t key_len = sizeof(key);
	size_t signature_len = sizeof(signature);

	if (ioe_service_sign(&ioe_system_service, IOE_HANDLE_KEY, signature, &signature_len,
			     IOE_NO_BYTES, IOE_TEXT("hello")) == 0 &&
	    ioe_service_public_key(&ioe_system_service, IOE_HANDLE_KEY, key, &key_len) == 0) {
		show("key", key, key_len);
		show("signature", signature, signature_len);
	}
	printk("The device is ready\n");
	return 0;
}
