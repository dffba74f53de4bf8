/* SPDX-License-Identifier: Apache-2.0 */

/**
 * @file
 * What a board gives the library to reach the Verilog engine (CONFIG_IOE_ENGINE). Zephyr's driver
 * defines these. Other firmware defines them itself, as docs/engine.md shows.
 *
 * The library uses the engine in turns. Each turn checks the register `ID`, claims the engine, does
 * its work, checks that the claim still stands and that nothing was refused, and wipes it. If a
 * check fails, the call gives IOE_ERR_BACKEND. A service that could not verify its stored bulletin
 * for that reason tries again at each request to its slow worker.
 *
 * With CONFIG_CRYPTO, Zephyr's driver also serves the crypto API, with raw keys, separate buffers
 * and synchronous calls. It has SHA-256, AES-128-CBC, and AES-128-GCM with a nonce of 12 bytes and
 * a tag of 16. A wrong tag gives `-EFAULT`, and a failure of the engine `-EIO`. Up to
 * CONFIG_IOE_ENGINE_SESSIONS sessions may be open at once.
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
/** Gives the engine back, after an ioe_engine_lock() that succeeded. */
void ioe_engine_unlock(void);

/**
 * Copies 32-bit words to the engine, in rising order.
 *
 * @param offset In bytes, from the engine's base address.
 * @param words  Has the words. It need not be aligned.
 * @param count  How many words.
 */
void ioe_engine_write(uint32_t offset, const void *words, size_t count);

/**
 * Copies 32-bit words from the engine, in rising order.
 *
 * @param offset In bytes, from the engine's base address.
 * @param words  Gets the words. It need not be aligned.
 * @param count  How many words.
 */
void ioe_engine_read(uint32_t offset, void *words, size_t count);

/**
 * May sleep until the engine is idle, but must return even if it has failed. It may return at
 * once, and the library then polls.
 *
 * @param clocks The most of the engine's clocks that a working one needs.
 */
void ioe_engine_wait(uint32_t clocks);

#ifdef __cplusplus
}
#endif

#endif /* IOE_ENGINE_H_ */
