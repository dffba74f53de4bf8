/* SPDX-License-Identifier: Apache-2.0 */

/* Compiles the example of docs/mesh.md. The sample beside it makes the same calls. */

#include <ioe/handles.h>
#include <ioe/mesh.h>

static void on_event(const struct ioe_mesh_event *event)
{
	ARG_UNUSED(event);
}

#include "mesh_example.inc"

const struct bt_mesh_model *mesh_example(void)
{
	return vendor_models;
}
