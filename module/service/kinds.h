/* SPDX-License-Identifier: Apache-2.0 */

/* The types of key that this build knows, and how each is checked and loaded. */

#ifndef IOE_SERVICE_KINDS_H_
#define IOE_SERVICE_KINDS_H_

#include <ioe/service.h>

struct loaded {
	/* Whose record the kind's object holds, or 0. */
	ioe_handle key;
	size_t choice;
	bool has_next_choice;
};

struct kind {
	enum ioe_key_type type;
	/* NULL where the frame is all there is to check. */
	int (*load)(void *object, struct ioe_bytes record);
	/* Both NULL where the library takes the record itself. */
	void *object;
	struct loaded *held;
	size_t size;
};

/* It ends with a type of 0. */
extern const struct kind ioe_kinds[];

/* NULL if the build lacks it. */
const struct kind *ioe_kind_of(uint8_t type);

#endif /* IOE_SERVICE_KINDS_H_ */
