/* SPDX-License-Identifier: Apache-2.0 */

/* A Mesh node that is a sensor, a relay that also forwards reports, a gateway, or a bridge. */

#include <zephyr/bluetooth/bluetooth.h>
#include <zephyr/drivers/hwinfo.h>
#include <zephyr/settings/settings.h>
#include <zephyr/shell/shell.h>
#include <zephyr/shell/shell_uart.h>

#include "sample.h"

#define PRINT(...) shell_fprintf(shell_backend_uart_get_ptr(), SHELL_NORMAL, __VA_ARGS__)

static struct bt_mesh_cfg_cli configuration_client;
static const struct bt_mesh_model models[] = {BT_MESH_MODEL_CFG_SRV,
					      BT_MESH_MODEL_CFG_CLI(&configuration_client)};
static const struct bt_mesh_model vendor_models[] = {IOE_MESH_MODEL};
static const struct bt_mesh_elem elements[] = {BT_MESH_ELEM(0, models, vendor_models)};
static const struct bt_mesh_comp composition = {
	.cid = CONFIG_IOE_MESH_COMPANY_ID, .elem = elements, .elem_count = ARRAY_SIZE(elements)};

static uint8_t uuid[16];
static const struct bt_mesh_prov provisioning = {.uuid = uuid};

/* One line at a time, with other people's bytes made harmless to a terminal. */
#define SHOWN_MAX MIN(CONFIG_IOE_MESH_MESSAGE_SIZE, 2048)
static char line[4 * SHOWN_MAX + 1];

static const char *as_text(char *out, const uint8_t *bytes, size_t len)
{
	char *end = out;

	for (size_t i = 0; i < MIN(len, SHOWN_MAX); i++) {
		const bool is_plain = bytes[i] >= ' ' && bytes[i] <= '~' && bytes[i] != '\\';

		end += snprintk(end, sizeof("\\xff"), is_plain ? "%c" : "\\x%02x", bytes[i]);
	}
	*end = '\0';
	return out;
}

static void print_event(const struct ioe_mesh_event *event)
{
	static const char *const types[] = {
		[IOE_MESH_READING] = "reading",       [IOE_MESH_REPORT] = "report",
		[IOE_MESH_BULLETIN] = "bulletin",     [IOE_MESH_EPOCH] = "epoch",
		[IOE_MESH_SESSION] = "session",       [IOE_MESH_PRIVATE] = "private",
		[IOE_MESH_FORWARDING] = "forwarding", [IOE_MESH_RENEWAL] = "renewal",
		[IOE_MESH_COMMAND] = "command",
	};
	char name[4 * IOE_NAME_MAX + 1] = "-";

	if (event->type == IOE_MESH_REPORT) {
		(void)bin2hex(event->message.data, event->message.len, line, sizeof(line));
		PRINT("evidence %s\n", line);
	}
	if (event->result != 0) {
		PRINT("refused %s from %u: %s\n", types[event->type], event->source,
		      ioe_strerror(event->result));
		return;
	}
	if (event->identity != NULL) {
		as_text(name, event->identity->name, event->identity->name_len);
	}
	PRINT("accepted %s from %u by %s: %s\n", types[event->type], event->source, name,
	      as_text(line, event->payload.data, event->payload.len));
}

static char role[sizeof("gateway")];

static int start_role(void)
{
	static struct ioe_mesh_config config = {.key = IOE_HANDLE_KEY,
						.authority = IOE_HANDLE_AUTHORITY,
						.issuer = IOE_HANDLE_ISSUER,
						.handler = print_event};
	const struct ioe_bytes gateway_name = {(const uint8_t *)GATEWAY_NAME,
					       sizeof(GATEWAY_NAME) - 1};

	if (strcmp(role, "gateway") == 0) {
		config.receiver = IOE_HANDLE_RECEIVER;
		config.group = IOE_HANDLE_GROUP;
		config.idka_server = IOE_HANDLE_IDKA_SERVER;
		config.announce_to = BT_MESH_ADDR_ALL_NODES;
	} else if (strcmp(role, "relay") == 0) {
		config.forward_to = IOE_MESH_GATEWAY;
		config.gateway_name = gateway_name;
	} else if (strcmp(role, "sensor") == 0) {
		config.member = IOE_HANDLE_MEMBER;
		config.destination = IOE_HANDLE_DESTINATION;
		config.idka_node = IOE_HANDLE_IDKA_NODE;
		config.command_rights = 4;
		config.gateway_name = gateway_name;
#ifdef CONFIG_IOE_MESH_BRIDGE
	} else if (strcmp(role, "bridge") == 0) {
		config.bridge = DEVICE_DT_GET(DT_NODELABEL(uart1));
#endif
	} else {
		return IOE_ERR_ARGUMENT;
	}
	return ioe_mesh_start(&config);
}

int sample_take_role(const char *name)
{
	if (role[0] != '\0') {
		return IOE_ERR_EXISTS;
	}
	if (strlen(name) >= sizeof(role)) {
		return IOE_ERR_ARGUMENT;
	}
	memcpy(role, name, strlen(name) + 1);

	const int err = start_role();

	if (err != 0) {
		role[0] = '\0';
		return err;
	}
	return settings_save_one("sample/role", role, sizeof(role)) == 0 ? 0 : IOE_ERR_STORAGE;
}

static int load_role(const char *key, size_t len, settings_read_cb read, void *source)
{
	ARG_UNUSED(key);
	return len == sizeof(role) && read(source, role, len) == sizeof(role) ? 0 : -EINVAL;
}

SETTINGS_STATIC_HANDLER_DEFINE(sample, "sample/role", NULL, load_role, NULL, NULL);

int main(void)
{
	(void)hwinfo_get_device_id(uuid, sizeof(uuid));
	while (!shell_ready(shell_backend_uart_get_ptr())) {
		k_sleep(K_MSEC(1));
	}

	int err = bt_enable(NULL);

	if (err == 0) {
		err = bt_mesh_init(&provisioning, &composition);
	}
	if (err == 0) {
		err = settings_load();
	}
	if (err == 0 && !bt_mesh_is_provisioned()) {
		err = bt_mesh_prov_enable(BT_MESH_PROV_ADV);
	}
	if (err == 0 && role[0] != '\0') {
		err = start_role();
	}
	PRINT(err == 0 ? "The node is ready\n" : "The node did not start: %d\n", err);
	return 0;
}
