/* SPDX-License-Identifier: Apache-2.0 */

/* What Zephyr's util.h would give, under names that do not clash with it. */

#ifndef IOE_FLEET_MACROS_H_
#define IOE_FLEET_MACROS_H_

/* 1 if CONFIG_IOE_<option> is on, and 0 if it is undefined. */
#define IOE_HAS(option)                 IOE_HAS_VALUE_(CONFIG_IOE_##option)
#define IOE_HAS_VALUE_(value)           IOE_HAS_PASTED_(value)
#define IOE_HAS_PASTED_(value)          IOE_HAS_SPLIT_(IOE_HAS_COMMA_##value)
#define IOE_HAS_COMMA_1                 0,
/* NOLINTNEXTLINE(bugprone-macro-parentheses): its argument may become two. */
#define IOE_HAS_SPLIT_(one_or_two)      IOE_HAS_SECOND_(one_or_two 1, 0, 0)
#define IOE_HAS_SECOND_(first, is, ...) is

#if defined(CONFIG_IOE_READING) && (defined(CONFIG_IOE_CLS) || defined(CONFIG_IOE_PQID))
#define HAS_READINGS        1
#define HAS_LASTING_SESSION IOE_HAS(SESSION)
#else
#define HAS_READINGS        0
#define HAS_LASTING_SESSION 0
#endif

#define IOE_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define IOE_MIN(a, b)    ((a) < (b) ? (a) : (b))
#define IOE_MAX(a, b)    ((a) > (b) ? (a) : (b))

/* A struct ioe_bytes as two arguments of a library call. */
#define BYTES(bytes) (bytes).data, (bytes).len

#endif /* IOE_FLEET_MACROS_H_ */
