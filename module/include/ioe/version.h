/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * The number of this release. CMake and the Python package read it from here.
 */

#ifndef IOE_VERSION_H_
#define IOE_VERSION_H_

#ifdef __cplusplus
extern "C" {
#endif

/** The first part of the number. */
#define IOE_VERSION_MAJOR 0
/** The second part. */
#define IOE_VERSION_MINOR 2
/** The third part. */
#define IOE_VERSION_PATCH 0

/** All three parts in one, for `#if`, as in `IOE_VERSION >= 0x000200`. */
#define IOE_VERSION (IOE_VERSION_MAJOR << 16 | IOE_VERSION_MINOR << 8 | IOE_VERSION_PATCH)

#ifdef __cplusplus
}
#endif

#endif /* IOE_VERSION_H_ */
