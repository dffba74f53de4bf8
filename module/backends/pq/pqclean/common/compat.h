/* SPDX-License-Identifier: Apache-2.0 */

/* What PQClean asks of the compiler. */

#ifndef IOE_BACKENDS_PQ_PQCLEAN_COMMON_COMPAT_H_
#define IOE_BACKENDS_PQ_PQCLEAN_COMMON_COMPAT_H_

/* SPHINCS+ declares arrays of variable length. Each gets, by its name, the most it can need. */
#define PQCLEAN_VLA(type, name, count)                                                             \
	type name[IOE_LONGEST_##name];                                                             \
	if ((count) > IOE_LONGEST_##name) {                                                        \
		__builtin_trap();                                                                  \
	}

#define IOE_LONGEST_heights                                                                        \
	((SPX_FORS_HEIGHT > SPX_TREE_HEIGHT ? SPX_FORS_HEIGHT : SPX_TREE_HEIGHT) + 1)
#define IOE_LONGEST_stack (IOE_LONGEST_heights * SPX_N)
#define IOE_LONGEST_buf   (SPX_SHA256_ADDR_BYTES + SPX_WOTS_BYTES)
#define IOE_LONGEST_inbuf (2 * SPX_N + SPX_SHA256_OUTPUT_BYTES + 4)

#endif /* IOE_BACKENDS_PQ_PQCLEAN_COMMON_COMPAT_H_ */
