/* SPDX-License-Identifier: Apache-2.0 */

#ifndef CHANNEL_H_
#define CHANNEL_H_

#include <stdbool.h>

/* The commands "connect" and "listen". They take the channel's own commands until "close". */
int channel_open(bool connecting);

#endif /* CHANNEL_H_ */
