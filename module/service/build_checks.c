/* SPDX-License-Identifier: Apache-2.0 */

/* Refuses a configuration that would overflow a stack or run out of heap on the device. */

#include <zephyr/sys/util.h>
#include <zephyr/toolchain.h>

#include <ioe/cls.h>
#include <ioe/gsc.h>

/* For the kernel's entry, an exception frame and a small main(). */
#define MAIN_RESERVE 512

#define CHECK_MAIN_STACK(option, needed)                                                           \
	BUILD_ASSERT(!IS_ENABLED(CONFIG_IOE_CALLED_FROM_MAIN) || !IS_ENABLED(option) ||            \
			     CONFIG_MAIN_STACK_SIZE >= (needed) + MAIN_RESERVE,                    \
		     "CONFIG_MAIN_STACK_SIZE is too small for " #option                            \
		     ": make it at least " STRINGIFY(needed) " + " STRINGIFY(                      \
			     MAIN_RESERVE) ", or set CONFIG_IOE_CALLED_FROM_MAIN=n")

CHECK_MAIN_STACK(CONFIG_IOE_CLS, IOE_CLS_STACK_SIZE);
CHECK_MAIN_STACK(CONFIG_IOE_GSC, IOE_GSC_SEND_STACK_SIZE);
CHECK_MAIN_STACK(CONFIG_IOE_GSC_VERIFY, IOE_GSC_STACK_SIZE);

#if defined(CONFIG_IOE_NEEDS_MBEDTLS) && defined(CONFIG_MBEDTLS_ENABLE_HEAP)
BUILD_ASSERT(CONFIG_MBEDTLS_HEAP_SIZE >= 8192,
	     "CONFIG_MBEDTLS_HEAP_SIZE must be at least 8192 for CONFIG_IOE_CURVE_MBEDTLS and "
	     "CONFIG_IOE_SYMMETRIC_PSA");
#endif
