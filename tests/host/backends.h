/* SPDX-License-Identifier: Apache-2.0 */

/* What the tests' binding declares, besides all that the package's does. */

#include "backends/curve/curve.h"
#include "backends/isogeny/sidh.h"
#include "backends/pairing/pairing.h"
#include "backends/pq/pq.h"
#include "backends/symmetric/keccak.h"
