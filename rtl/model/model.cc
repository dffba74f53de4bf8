/* SPDX-License-Identifier: Apache-2.0 */

#include "model.h"

#include <verilated_save.h>

#include "Vioe_engine.h"
#include "Vioe_engine___024root.h"

struct engine_model {
	struct context : VerilatedContext {
		context()
		{
			randReset(2);
			randSeed(1);
			threads(1);
		}
	} context;
	Vioe_engine top{&context};
	uint64_t clocks = 0, path = 0;

	void tick()
	{
		top.pclk = 0;
		top.eval();
		top.pclk = 1;
		top.eval();
		clocks++;
		path ^= top.rootp->ioe_engine__DOT__field__DOT__sequencer__DOT__address;
		path = (path ^ path >> 29) * 0x9e3779b97f4a7c15 + 1;
	}

	uint32_t transfer(bool is_write, uint32_t address, uint32_t word)
	{
		top.psel = 1;
		top.pwrite = is_write;
		top.paddr = address & 0xfff;
		top.pwdata = word;
		tick();
		top.penable = 1;
		top.eval();
		word = top.prdata;
		tick();
		release_bus();
		return word;
	}

	void release_bus()
	{
		top.psel = top.penable = top.pwrite = 0;
		top.paddr = top.pwdata = 0;
		top.eval();
	}
};

engine_model *engine_model_create()
{
	auto *model = new engine_model;

	engine_model_reset(model);
	return model;
}

void engine_model_destroy(engine_model *model)
{
	Verilated::threadContextp(&model->context);
	delete model;
}

void engine_model_reset(engine_model *model)
{
	model->release_bus();
	model->top.presetn = 0;
	model->tick();
	model->top.presetn = 1;
}

void engine_model_write(engine_model *model, uint32_t address, uint32_t word)
{
	model->transfer(true, address, word);
}

uint32_t engine_model_read(engine_model *model, uint32_t address)
{
	return model->transfer(false, address, 0);
}

uint64_t engine_model_run(engine_model *model, uint64_t clocks)
{
	uint64_t done = 0;

	for (; done < clocks && model->top.rootp->ioe_engine__DOT__bus__DOT__busy != 0; done++) {
		model->tick();
	}
	return done;
}

bool engine_model_interrupts(const engine_model *model)
{
	return model->top.irq != 0;
}

uint64_t engine_model_clocks(const engine_model *model)
{
	return model->clocks;
}

uint64_t engine_model_take_path(engine_model *model)
{
	return std::exchange(model->path, 0);
}

void engine_model_save(engine_model *model, const char *path)
{
	VerilatedSave file;

	file.open(path);
	file << model->top;
}
