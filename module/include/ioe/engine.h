/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * What a board gives the library to reach the Verilog engine (CONFIG_IOE_ENGINE). Zephyr's driver
 * defines these. Other firmware defines them itself, as docs/engine.md shows.
 */

#ifndef IOE_ENGINE_H_
#define IOE_ENGINE_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Waits until no other thread has the engine. False if this caller may not use it at all. */
bool ioe_engine_lock(void);
void ioe_engine_unlock(void);

/** Copy 32-bit words, in rising order, at a byte offset. `words` need not be aligned. */
void ioe_engine_write(uint32_t offset, const void *words, size_t count);
void ioe_engine_read(uint32_t offset, void *words, size_t count);

/**
 * May sleep until the engine is idle, which takes at most so many of its clocks unless it has
 * failed. It must return even then. It may return at once, and the library then polls.
 */
void ioe_engine_wait(uint32_t clocks);

#ifdef __cplusplus
}
#endif

#endif /* IOE_ENGINE_H_ */
