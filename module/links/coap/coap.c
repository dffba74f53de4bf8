/* SPDX-License-Identifier: Apache-2.0 */

/* Each message is a POST, from a socket of its own. docs/formats.md has the resource. */

#include <ioe/coap.h>

#include <zephyr/net/coap.h>
#include <zephyr/random/random.h>

#include <ioe/service.h>

#include "wire/try.h"

#define BLOCK_SIZE CONFIG_IOE_COAP_BLOCK_SIZE
#define MORE       0x08
/* So that a gateway which always has more cannot keep the node awake. */
#define TURNS_MAX  256

BUILD_ASSERT(IS_POWER_OF_TWO(BLOCK_SIZE), "CONFIG_IOE_COAP_BLOCK_SIZE must be a power of two");

struct exchange {
	struct ioe_coap *coap;
	int socket;
	/* Nothing in a report's datagrams may tie it to this node's others. */
	bool is_anonymous;
	uint16_t id;
	struct coap_packet request, response;
	uint8_t sent[BLOCK_SIZE + 80], received[BLOCK_SIZE + 80];
};

static unsigned int block_option(size_t number, bool has_more)
{
	return number << 4 | (has_more ? MORE : 0) | coap_bytes_to_block_size(BLOCK_SIZE);
}

static bool add_query(struct coap_packet *request, const char *name, const uint8_t *value,
		      size_t len)
{
	char text[sizeof("m=0011223344556677")];
	const size_t start = strlen(name);

	memcpy(text, name, start);
	return len == 0 ||
	       coap_packet_append_option(
		       request, COAP_OPTION_URI_QUERY, (const uint8_t *)text,
		       start + bin2hex(value, len, text + start, sizeof(text) - start)) == 0;
}

/* An option of -1 is left out. */
static int make_request(struct exchange *x, int block1, int block2, struct ioe_bytes payload)
{
	struct coap_packet *request = &x->request;
	const struct ioe_coap *coap = x->coap;
	const size_t shows = !x->is_anonymous;
	const bool is_made =
		coap_packet_init(request, x->sent, sizeof(x->sent), COAP_VERSION_1, COAP_TYPE_CON,
				 COAP_TOKEN_MAX_LEN, coap_next_token(), COAP_METHOD_POST,
				 x->id++) == 0 &&
		coap_packet_set_path(request, "ioe") == 0 &&
		add_query(request, "m=", coap->mailbox, shows * sizeof(coap->mailbox)) &&
		add_query(request, "got=", coap->got, shows * coap->got_len) &&
		(block2 < 0 || coap_append_option_int(request, COAP_OPTION_BLOCK2, block2) == 0) &&
		(block1 < 0 || coap_append_option_int(request, COAP_OPTION_BLOCK1, block1) == 0) &&
		(shows * coap->echo_len == 0 ||
		 coap_packet_append_option(request, COAP_OPTION_ECHO, coap->echo, coap->echo_len) ==
			 0) &&
		(payload.len == 0 ||
		 (coap_packet_append_payload_marker(request) == 0 &&
		  coap_packet_append_payload(request, payload.data, payload.len) == 0));

	return is_made ? 0 : IOE_ERR_BUFFER;
}

static bool is_the_response(struct exchange *x, size_t len)
{
	uint8_t token[COAP_TOKEN_MAX_LEN];

	return coap_packet_parse(&x->response, x->received, len, NULL, 0) == 0 &&
	       coap_header_get_token(&x->response, token) == sizeof(token) &&
	       memcmp(token, x->sent + x->request.hdr_len - sizeof(token), sizeof(token)) == 0;
}

static int ask(struct exchange *x, int block1, int block2, struct ioe_bytes payload)
{
	struct zsock_pollfd readable = {.fd = x->socket, .events = ZSOCK_POLLIN};
	struct coap_pending pending;

	IOE_TRY(make_request(x, block1, block2, payload));
	(void)coap_pending_init(&pending, &x->request, &x->coap->gateway, NULL);
	while (coap_pending_cycle(&pending) &&
	       zsock_send(x->socket, x->sent, x->request.offset, 0) >= 0) {
		const int64_t end = k_uptime_get() + pending.timeout;
		int64_t left = pending.timeout;

		for (; left > 0 && zsock_poll(&readable, 1, (int)left) > 0;
		     left = end - k_uptime_get()) {
			const ssize_t len = zsock_recv(x->socket, x->received, sizeof(x->received),
						       ZSOCK_MSG_DONTWAIT);

			if (len < 0 && errno != EAGAIN) {
				return IOE_ERR_TIMEOUT;
			}
			if (len > 0 && is_the_response(x, len)) {
				return 0;
			}
		}
	}
	return IOE_ERR_TIMEOUT;
}

static bool has_code(const struct exchange *x, enum coap_response_code code)
{
	return coap_header_get_code(&x->response) == code;
}

/* It leaves the last response. */
static int post(struct exchange *x, struct ioe_bytes message)
{
	const bool has_blocks = message.len > BLOCK_SIZE;
	size_t number = 0;
	bool has_more;

	do {
		const size_t done = number * BLOCK_SIZE;

		has_more = message.len - done > BLOCK_SIZE;
		IOE_TRY(ask(x, has_blocks ? (int)block_option(number++, has_more) : -1,
			    has_more ? -1 : (int)block_option(0, false),
			    IOE_BYTES(message.data + done, MIN(message.len - done, BLOCK_SIZE))));
	} while (has_more && has_code(x, COAP_RESPONSE_CODE_CONTINUE));
	return 0;
}

static bool find_option(const struct exchange *x, uint16_t code, uint8_t *value, size_t len)
{
	struct coap_option option;

	if (coap_find_options(&x->response, code, &option, 1) != 1 || option.len != len) {
		return false;
	}
	memcpy(value, option.value, len);
	return true;
}

/* One that is too long counts as got too, or it would hold up the rest for ever. */
static int collect(struct exchange *x, const uint8_t *tag)
{
	struct ioe_coap *coap = x->coap;
	uint8_t its_tag[sizeof(coap->got)];
	size_t done = 0;

	for (size_t number = 1;; number++) {
		const int block = coap_get_option_int(&x->response, COAP_OPTION_BLOCK2);
		uint16_t len;
		const uint8_t *piece = coap_packet_get_payload(&x->response, &len);

		if (piece == NULL || len > sizeof(coap->held) - done) {
			done = 0;
			break;
		}
		memcpy(coap->held + done, piece, len);
		done += len;
		if (block < 0 || (block & MORE) == 0) {
			break;
		}
		IOE_TRY(ask(x, -1, (int)block_option(number, false), IOE_NO_BYTES));
		if (!find_option(x, COAP_OPTION_ETAG, its_tag, sizeof(its_tag)) ||
		    memcmp(its_tag, tag, sizeof(its_tag)) != 0) {
			return IOE_ERR_MISMATCH;
		}
	}
	coap->held_len = done;
	coap->got_len = sizeof(coap->got);
	memcpy(coap->got, tag, sizeof(coap->got));
	return 0;
}

static int converse(struct exchange *x, struct ioe_bytes message)
{
	struct ioe_coap *coap = x->coap;
	uint8_t tag[sizeof(coap->got)];

	IOE_TRY(zsock_connect(x->socket, &coap->gateway, coap->gateway_len) == 0 ? 0
										 : IOE_ERR_TIMEOUT);
	IOE_TRY(post(x, message));

	const int result = has_code(x, COAP_RESPONSE_CODE_CHANGED)               ? 0
			   : has_code(x, COAP_RESPONSE_CODE_SERVICE_UNAVAILABLE) ? IOE_ERR_BUSY
										 : IOE_ERR_DENIED;

	if (x->is_anonymous) {
		return result;
	}

	const bool has_echo = find_option(x, COAP_OPTION_ECHO, coap->echo, sizeof(coap->echo));
	const bool has_message = find_option(x, COAP_OPTION_ETAG, tag, sizeof(tag));

	coap->echo_len = has_echo ? sizeof(coap->echo) : coap->echo_len;
	/* A refusal has no room for the news that would end it. */
	coap->must_ask = has_echo || has_message || (result == IOE_ERR_DENIED && message.len > 0);
	/* The gateway offers it again, if this fails or the node has yet to take the last. */
	if (!has_message || coap->held_len > 0 || collect(x, tag) != 0) {
		coap->got_len = 0;
	}
	return result;
}

static int exchange(struct ioe_coap *coap, struct ioe_bytes message)
{
	struct exchange x = {
		.coap = coap,
		.socket = zsock_socket(coap->gateway.sa_family, SOCK_DGRAM, IPPROTO_UDP),
		.is_anonymous = message.len > 0 && message.data[0] == IOE_TYPE_ANONYMOUS_READING,
		.id = sys_rand16_get(),
	};

	IOE_TRY(x.socket >= 0 ? 0 : IOE_ERR_BUSY);

	const int result = converse(&x, message);

	(void)zsock_close(x.socket);
	return result;
}

static int send_letter(void *coap, const struct ioe_letter *letter)
{
	return exchange(coap, letter->message);
}

int ioe_coap_open(struct ioe_coap *coap, const struct sockaddr *gateway, socklen_t gateway_len)
{
	if (coap == NULL || gateway == NULL || gateway_len > sizeof(coap->gateway)) {
		return IOE_ERR_ARGUMENT;
	}
	memset(coap, 0, sizeof(*coap));
	coap->link = (struct ioe_link){.send = send_letter, .context = coap};
	coap->gateway_len = gateway_len;
	memcpy(&coap->gateway, gateway, gateway_len);
	return ioe_service_random(&ioe_system_service, 0, coap->mailbox, sizeof(coap->mailbox));
}

uint32_t ioe_coap_poll(struct ioe_coap *coap, struct ioe_node *node)
{
	for (unsigned int turn = 0; turn < TURNS_MAX; turn++) {
		if (coap->held_len > 0) {
			(void)ioe_node_receive(node, (struct ioe_origin){0},
					       IOE_BYTES(coap->held, coap->held_len));
			coap->held_len = 0;
		} else if (coap->must_ask) {
			coap->must_ask = false;
			(void)exchange(coap, IOE_TEXT(""));
		} else {
			const uint32_t wait_ms = ioe_node_poll(node);

			if (wait_ms > 0 && !coap->must_ask && coap->held_len == 0) {
				return wait_ms;
			}
		}
	}
	return ioe_node_poll(node);
}
