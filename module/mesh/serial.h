/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_MESH_SERIAL_H_
#define IOE_MESH_SERIAL_H_

#include "mesh/node.h"

int ioe_serial_open(const struct device *uart);
/* Takes over the model's thread. `message` has MESSAGE_MAX bytes. */
FUNC_NORETURN void ioe_serial_serve(const struct device *uart, uint8_t *message);

#endif /* IOE_MESH_SERIAL_H_ */
