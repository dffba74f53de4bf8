/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * The release. CMake and the Python package read it from here.
 */

#ifndef IOE_VERSION_H_
#define IOE_VERSION_H_

#ifdef __cplusplus
extern "C" {
#endif

#define IOE_VERSION_MAJOR 0
#define IOE_VERSION_MINOR 2
#define IOE_VERSION_PATCH 0

/** For `#if`, as in `IOE_VERSION >= 0x000200`. */
#define IOE_VERSION (IOE_VERSION_MAJOR << 16 | IOE_VERSION_MINOR << 8 | IOE_VERSION_PATCH)

#ifdef __cplusplus
}
#endif

#endif /* IOE_VERSION_H_ */
