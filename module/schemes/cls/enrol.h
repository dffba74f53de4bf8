/* SPDX-License-Identifier: Apache-2.0 */

/* The records of an enrolment, which a renewal reads as well. */

#ifndef IOE_SCHEMES_CLS_ENROL_H_
#define IOE_SCHEMES_CLS_ENROL_H_

#include "schemes/cls/scheme.h"

struct cls_pending {
	const struct cls_suite *suite;
	struct ioe_field name, x, M;
};

int ioe_cls_read_pending(struct cls_pending *pending, struct ioe_field record);

/* A request, and the master key that is to answer it. */
struct cls_order {
	const struct cls_suite *suite;
	struct ioe_field s, M, name, X;
};

int ioe_cls_read_order(struct cls_order *asked, struct ioe_field master_key,
		       struct ioe_field request);

#endif /* IOE_SCHEMES_CLS_ENROL_H_ */
