/* SPDX-License-Identifier: Apache-2.0 */

#include "arch/kernels.h"

void ioe_p256_sqr(ioe_limb *out, const ioe_limb *a)
{
	ioe_p256_mul(out, a, a);
}
