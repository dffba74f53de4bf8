/* SPDX-License-Identifier: Apache-2.0 */

#ifndef SAMPLE_H_
#define SAMPLE_H_

#include <ioe/mesh.h>

/* The default of `ioe init`. */
#define GATEWAY_NAME "ioe-gateway"
#define RELAY_NAME   "relay"

/* "sensor", "relay", "gateway" or "bridge". It is stored, and starts the model. */
int sample_take_role(const char *name);

/* Does for itself what a provisioner would. */
int sample_join(uint16_t address, const uint8_t network_key[16], const uint8_t application_key[16],
		bool relays);

#endif /* SAMPLE_H_ */
