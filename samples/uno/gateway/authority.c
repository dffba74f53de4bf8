/* SPDX-License-Identifier: Apache-2.0 */

/* An authority as a folder of two records. */

#include <err.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "gateway.h"

#define MASTER_KEY_FILE "master.key"
#define AUTHORITY_FILE  "authority.pub"

static void save(int folder, const char *name, const struct record *record)
{
	const int file = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL, 0600);

	if (file < 0 || write(file, IN(*record)) != (ssize_t)record->len || fsync(file) != 0 ||
	    close(file) != 0 || fsync(folder) != 0) {
		err(EXIT_FAILURE, "cannot write the authority's %s", name);
	}
}

static void load(struct record *record, int folder, const char *name)
{
	const int file = openat(folder, name, O_RDONLY);
	const ssize_t len = file < 0 ? -1 : read(file, record->bytes, sizeof(record->bytes));

	if (len < 0) {
		err(EXIT_FAILURE, "cannot read the authority's %s", name);
	}
	record->len = (size_t)len;
	close(file);
}

void authority_open(struct record *master_key, struct record *authority, const char *path,
		    enum ioe_cls_suite suite)
{
	const int folder =
		mkdir(path, 0700) == 0 || errno == EEXIST ? open(path, O_RDONLY | O_DIRECTORY) : -1;

	if (folder < 0) {
		err(EXIT_FAILURE, "cannot open the folder %s", path);
	}
	if (faccessat(folder, MASTER_KEY_FILE, F_OK, 0) != 0 &&
	    faccessat(folder, AUTHORITY_FILE, F_OK, 0) != 0) {
		check("creating the authority",
		      ioe_cls_setup(&rng, OUT(*master_key), OUT(*authority), suite));
		save(folder, MASTER_KEY_FILE, master_key);
		save(folder, AUTHORITY_FILE, authority);
	}
	load(master_key, folder, MASTER_KEY_FILE);
	load(authority, folder, AUTHORITY_FILE);
	close(folder);
	/* The third byte of any record is its suite. */
	if (authority->len > 2 && authority->bytes[2] != suite) {
		errx(EXIT_FAILURE, "the authority in %s is of another suite", path);
	}
}
