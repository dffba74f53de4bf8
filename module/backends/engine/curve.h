/* SPDX-License-Identifier: Apache-2.0 */

/* A curve of cls, as the engine takes it. tools/generate/engine/outputs.py writes each. */

#ifndef IOE_BACKENDS_ENGINE_CURVE_H_
#define IOE_BACKENDS_ENGINE_CURVE_H_

#include "backends/curve/curve.h"
#include "backends/engine/job.h"

struct engine_curve {
	const struct ioe_modulus *field;
	/* In Montgomery form. */
	ioe_limb b[ENGINE_ROW_LIMBS];
	/* (p - 3)/4, moved to the top as a scalar is. */
	ioe_limb exponent[ENGINE_ROW_LIMBS];
	struct ioe_point generator;
};

#endif /* IOE_BACKENDS_ENGINE_CURVE_H_ */
