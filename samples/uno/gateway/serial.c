/* SPDX-License-Identifier: Apache-2.0 */

/* The host's end of ../console.h. */

#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>

#include "gateway.h"

#define BOOT_SECONDS   4
#define ANSWER_SECONDS 60
#define LINE_SIZE      (2 * IOE_HANDSHAKE_MESSAGE_MAX_SIZE + 8)

static int port;

static bool read_line(char line[LINE_SIZE], int seconds)
{
	struct pollfd readable = {.fd = port, .events = POLLIN};

	for (size_t len = 0; len < LINE_SIZE; len++) {
		if (poll(&readable, 1, 1000 * seconds) != 1 || read(port, &line[len], 1) != 1) {
			break;
		}
		if (line[len] == '\n') {
			line[len] = '\0';
			return true;
		}
	}
	return false;
}

void serial_open(const char *path)
{
	struct termios settings;
	char greeting[LINE_SIZE];

	port = open(path, O_RDWR | O_NOCTTY);
	if (port < 0 || tcgetattr(port, &settings) != 0) {
		err(EXIT_FAILURE, "cannot open the serial port %s", path);
	}
	cfmakeraw(&settings);
	settings.c_cflag |= CLOCAL | CREAD;
	if (cfsetspeed(&settings, B115200) != 0 || tcsetattr(port, TCSANOW, &settings) != 0) {
		err(EXIT_FAILURE, "cannot set up %s", path);
	}
	/* A board that does not reset says nothing. */
	(void)read_line(greeting, BOOT_SECONDS);
}

static int parse_answer(struct record *value, const char *line)
{
	if (strncmp(line, "error ", 6) == 0) {
		const long number = strtol(line + 6, NULL, 10);

		return number > 0 && number < 256 ? -(int)number : IOE_ERR_ENCODING;
	}
	if (strncmp(line, "ok", 2) != 0) {
		return IOE_ERR_ENCODING;
	}

	const char *hex = line + 2 + (line[2] == ' ');
	const size_t digits = strspn(hex, "0123456789abcdef");

	if (digits % 2 != 0 || digits / 2 > sizeof(value->bytes) ||
	    strcmp(hex + digits, "\r") != 0) {
		return IOE_ERR_ENCODING;
	}
	for (value->len = 0; value->len < digits / 2; value->len++, hex += 2) {
		value->bytes[value->len] = (uint8_t)strtoul((char[]){hex[0], hex[1], 0}, NULL, 16);
	}
	return 0;
}

int serial_ask(struct record *value, const char *command, const struct record *const *arguments)
{
	char line[LINE_SIZE];
	bool sent = dprintf(port, "%s", command) > 0;

	for (; *arguments != NULL; arguments++) {
		sent = sent && dprintf(port, " ") > 0;
		for (size_t i = 0; i < (*arguments)->len; i++) {
			sent = sent && dprintf(port, "%02x", (*arguments)->bytes[i]) > 0;
		}
	}
	if (!sent || dprintf(port, "\n") < 0 || !read_line(line, ANSWER_SECONDS)) {
		errx(EXIT_FAILURE, "no answer to \"%s\": is the sample running on that port?",
		     command);
	}
	return parse_answer(value, line);
}
