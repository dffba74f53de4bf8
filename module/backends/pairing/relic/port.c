/* SPDX-License-Identifier: Apache-2.0 */

#include "backends/pairing/relic/port.h"

ctx_t *core_get(void)
{
	return (ctx_t *)&ioe_relic_context;
}
