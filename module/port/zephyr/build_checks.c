/* SPDX-License-Identifier: Apache-2.0 */

/* Refuses a configuration that would overflow a stack or run out of heap on the device. */

#include <zephyr/sys/util.h>
#include <zephyr/toolchain.h>

#include <ioe/bls.h>
#include <ioe/cls.h>
#include <ioe/gsc.h>
#include <ioe/idka.h>
#include <ioe/login.h>
#include <ioe/service.h>

#if defined(__OPTIMIZE_SIZE__) || !defined(__OPTIMIZE__)
#error "module/CMakeLists.txt must build the library at -O2, which the stack sizes assume"
#endif

/* For the kernel's entry, an exception frame and a small main(). */
#define MAIN_RESERVE 512

#define CHECK_MAIN_STACK(option, needed)                                                           \
	BUILD_ASSERT(!IS_ENABLED(CONFIG_IOE_CALLED_FROM_MAIN) || !IS_ENABLED(option) ||            \
			     CONFIG_MAIN_STACK_SIZE >= (needed) + MAIN_RESERVE,                    \
		     "CONFIG_MAIN_STACK_SIZE is too small for " #option                            \
		     ": make it at least " STRINGIFY(needed) " + " STRINGIFY(                      \
			     MAIN_RESERVE) ", or set CONFIG_IOE_CALLED_FROM_MAIN=n")

CHECK_MAIN_STACK(CONFIG_IOE_BLS, IOE_BLS_STACK_SIZE);
CHECK_MAIN_STACK(CONFIG_IOE_CLS, IOE_CLS_STACK_SIZE);
CHECK_MAIN_STACK(CONFIG_IOE_CLS_HANDSHAKE, IOE_CLS_HANDSHAKE_STACK_SIZE);
CHECK_MAIN_STACK(CONFIG_IOE_IDKA, IOE_IDKA_STACK_SIZE);
CHECK_MAIN_STACK(CONFIG_IOE_GSC, IOE_GSC_SEND_STACK_SIZE);
CHECK_MAIN_STACK(CONFIG_IOE_GSC_VERIFY, IOE_GSC_STACK_SIZE);
CHECK_MAIN_STACK(CONFIG_IOE_PQID, IOE_PQID_STACK_SIZE);
CHECK_MAIN_STACK(CONFIG_IOE_CID, IOE_CID_STACK_SIZE);
CHECK_MAIN_STACK(CONFIG_IOE_LPQS, IOE_LPQS_STACK_SIZE);
#if defined(CONFIG_IOE_SERVICE) && !defined(CONFIG_IOE_SERVICE_WORKERS)
CHECK_MAIN_STACK(CONFIG_IOE_SERVICE, IOE_SERVICE_STACK_SIZE);
#endif

/* A size of -1 means all the RAM that is left. */
#define CHECK_HEAP(option)                                                                         \
	BUILD_ASSERT(!IS_ENABLED(CONFIG_IOE_NEEDS_MBEDTLS) || (option) < 0 ||                      \
			     (option) >= IOE_MBEDTLS_HEAP_SIZE,                                    \
		     #option                                                                       \
		     " is too small for CONFIG_IOE_CURVE_MBEDTLS or CONFIG_IOE_SYMMETRIC_PSA: "    \
		     "make it at least " STRINGIFY(IOE_MBEDTLS_HEAP_SIZE))

#if defined(CONFIG_MBEDTLS_ENABLE_HEAP)
CHECK_HEAP(CONFIG_MBEDTLS_HEAP_SIZE);
#elif defined(CONFIG_COMMON_LIBC_MALLOC)
CHECK_HEAP(CONFIG_COMMON_LIBC_MALLOC_ARENA_SIZE);
#endif
