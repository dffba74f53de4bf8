/* SPDX-License-Identifier: Apache-2.0 */

/* The RTL in Verilator, as a shared library. A transfer takes the two clocks of APB. */

#ifndef IOE_RTL_MODEL_H_
#define IOE_RTL_MODEL_H_

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct engine_model;

/* Its registers and rows power up with random bits, and it has just been reset. */
struct engine_model *engine_model_create(void);
void engine_model_destroy(struct engine_model *model);
void engine_model_reset(struct engine_model *model);
void engine_model_write(struct engine_model *model, uint32_t address, uint32_t word);
uint32_t engine_model_read(struct engine_model *model, uint32_t address);
/* Stops early once the engine is idle. Returns the clocks that it took. */
uint64_t engine_model_run(struct engine_model *model, uint64_t clocks);
bool engine_model_interrupts(const struct engine_model *model);
uint64_t engine_model_clocks(const struct engine_model *model);
/* A hash of the microcode's address in every clock since the last call. */
uint64_t engine_model_take_path(struct engine_model *model);
/* Every bit of its state, including what the bus cannot read. */
void engine_model_save(struct engine_model *model, const char *path);

#ifdef __cplusplus
}
#endif

#endif /* IOE_RTL_MODEL_H_ */
