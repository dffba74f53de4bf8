/* SPDX-License-Identifier: Apache-2.0 */

/* A sensor on Mesh and no more. Its keys come in a flash image, and a provisioner does the rest. */

#include <zephyr/bluetooth/bluetooth.h>
#include <zephyr/drivers/hwinfo.h>
#include <zephyr/settings/settings.h>

#include <ioe/mesh.h>

static const struct bt_mesh_model models[] = {BT_MESH_MODEL_CFG_SRV};
static const struct bt_mesh_model vendor_models[] = {IOE_MESH_MODEL};
static const struct bt_mesh_elem elements[] = {BT_MESH_ELEM(0, models, vendor_models)};
static const struct bt_mesh_comp composition = {
	.cid = CONFIG_IOE_MESH_COMPANY_ID, .elem = elements, .elem_count = ARRAY_SIZE(elements)};

static uint8_t uuid[16];
static const struct bt_mesh_prov provisioning = {.uuid = uuid};

static const struct ioe_mesh_config config = {.key = IOE_HANDLE_KEY,
					      .authority = IOE_HANDLE_AUTHORITY,
					      .issuer = IOE_HANDLE_ISSUER,
					      .gateway_name = IOE_TEXT("ioe-gateway")};

int main(void)
{
	static const uint8_t reading[] = "21.5 C";

	(void)hwinfo_get_device_id(uuid, sizeof(uuid));
	if (bt_enable(NULL) != 0 || bt_mesh_init(&provisioning, &composition) != 0 ||
	    settings_load() != 0 ||
	    (!bt_mesh_is_provisioned() && bt_mesh_prov_enable(BT_MESH_PROV_ADV) != 0) ||
	    ioe_mesh_start(&config) != 0) {
		printk("The node did not start\n");
		return 1;
	}
	printk("UUID ");
	ARRAY_FOR_EACH(uuid, i) {
		printk("%02x", uuid[i]);
	}
	printk("\nThe node is ready\n");
	while (true) {
		const int err =
			ioe_mesh_send_reading(IOE_MESH_GATEWAY, reading, sizeof(reading) - 1);

		k_sleep(K_SECONDS(err == 0 ? 60 : 5));
	}
}
