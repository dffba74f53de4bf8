/* SPDX-License-Identifier: Apache-2.0 */

#ifndef IOE_WIRE_TRY_H_
#define IOE_WIRE_TRY_H_

/* Returns a callee's error. Secrets belong to an outer function, which wipes them either way. */
#define IOE_TRY(call)                                                                              \
	do {                                                                                       \
		int try_result = (call);                                                           \
		if (try_result != 0) {                                                             \
			return try_result;                                                         \
		}                                                                                  \
	} while (0)

#endif /* IOE_WIRE_TRY_H_ */
