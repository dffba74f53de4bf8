/* SPDX-License-Identifier: Apache-2.0 */

/*
 * Runs a benchmark's firmware in Unicorn and says how often each instruction ran.
 *
 * Standard input is the image of the flash. Each line that the firmware prints comes out as
 * "uart <line>". Each reading of the instruction counter gives a line "span", with a hash of the
 * path since the last reading, the engine's clocks in that time, and its straight runs of code as
 * "<start>,<end>,<times>,<jumps in>,<jumps out>,<cycles that it waited for flash>".
 * Only jumps and waits are counted while the firmware runs, which is what keeps this fast.
 *
 * The first argument is the core: cortex-m4, which alone waits for flash, cortex-m0plus or
 * rv32imac. A second names the library of the engine's model, which then joins the bus. Or it
 * is "addresses", and the path then also holds that of every load and store, which is slow.
 */

#include <dlfcn.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <unicorn/unicorn.h>

#include "../../rtl/model/model.h"

/* What boards/baremetal and tests/bench/measure.c use of the nRF52840. */
#define FLASH_SIZE    0x100000
#define RAM           0x20000000
#define RAM_SIZE      0x40000
#define UARTE         0x40002000
#define UARTE_STARTTX 0x008
#define UARTE_TXD_PTR 0x544
#define RNG           0x4000d000
#define NVMC          0x4001e000
#define ENGINE        0x4002b000
#define COUNTER       0x4f000000
#define PAGE_SIZE     0x1000

/*
 * The nRF52840's flash, as "The cycle model" in docs/benchmarks.md describes it. The
 * cache's layout is one that does not depend on where the linker puts the code.
 */
#define CACHE_LINES   128
#define LINE_SIZE     16
#define MISS_CYCLES   3
#define READ_CYCLES   2
/* Loads from flash are sent here to be counted, since a hook would slow every load. */
#define FLASH_AS_DATA 0x60000000

static uint16_t flash[FLASH_SIZE / 2];
static bool is_m4, is_riscv;

/*
 * By halfword: the jumps to it, the jumps from the instruction that ends before it, and the waits
 * of the blocks that end before it.
 */
static struct {
	uint64_t in, out, waits;
} jumps[FLASH_SIZE / 2 + 1];

/* A line stays in the cache until `misses` reaches its entry. */
static uint64_t cached_until[FLASH_SIZE / LINE_SIZE];
static uint64_t misses;

/* Where the last block ended. It is 0, where no code ends, at the start of a span. */
static uint64_t block_end;
static uint64_t instructions;
/* A hash of the span's jumps, in their order. */
static uint64_t path;

static void *engine_library;
static struct engine_model *engine;
static uint64_t engine_clocks;

#define OF_MODEL(name)                                                                             \
	((__typeof__(engine_model_##name) *)dlsym(engine_library, "engine_model_" #name))

static void require(uc_err err)
{
	if (err != UC_ERR_OK) {
		printf("%s, in the block that ends at %#" PRIx64 "\n", uc_strerror(err), block_end);
		exit(1);
	}
}

static void add_to_path(uint64_t step)
{
	path = (path ^ step) * 0x9e3779b97f4a7c15;
	path ^= path >> 32;
}

static void enter_block(uc_engine *uc, uint64_t address, uint32_t size, void *unused)
{
	(void)uc;
	(void)unused;
	if (address != block_end) {
		jumps[block_end / 2].out++;
		jumps[address / 2].in++;
		add_to_path(block_end << 32 ^ address);
	}
	block_end = address + size;
	for (uint64_t line = address / LINE_SIZE; is_m4 && line * LINE_SIZE < block_end; line++) {
		if (misses >= cached_until[line]) {
			cached_until[line] = ++misses + CACHE_LINES;
			jumps[block_end / 2].waits += MISS_CYCLES;
		}
	}
}

static uint64_t read_flash(uc_engine *uc, uint64_t offset, unsigned int size, void *unused)
{
	uint64_t value = 0;

	(void)uc;
	(void)unused;
	jumps[block_end / 2].waits += READ_CYCLES;
	memcpy(&value, (const uint8_t *)flash + offset, size);
	return value;
}

/*
 * Before it reports an access, Unicorn writes out the state of any IT block that the access is in.
 * Running code expects to find none there, so the next block would start inside that IT block
 * again.
 */
static void forget_it_block(uc_engine *uc)
{
	const uint32_t only_thumb = 1U << 24;

	if (is_m4) {
		require(uc_reg_write(uc, UC_ARM_REG_EPSR, &only_thumb));
	}
}

static void note_address(uc_engine *uc, uc_mem_type access, uint64_t address, int size,
			 int64_t value, void *unused)
{
	(void)access;
	(void)size;
	(void)value;
	(void)unused;
	forget_it_block(uc);
	add_to_path(address);
}

/* Unicorn checks each store to a page that could hold code, which would take most of the time. */
static bool map_page(uc_engine *uc, uint64_t address, uc_mem_type access, uc_tlb_entry *entry,
		     void *unused)
{
	(void)unused;
	if (access != UC_MEM_FETCH) {
		forget_it_block(uc);
	}
	if (address >= FLASH_SIZE) {
		*entry = (uc_tlb_entry){address, UC_PROT_READ | UC_PROT_WRITE};
	} else if (!is_m4) {
		*entry = (uc_tlb_entry){address, UC_PROT_READ | UC_PROT_EXEC};
	} else if (access == UC_MEM_FETCH) {
		*entry = (uc_tlb_entry){address, UC_PROT_EXEC};
	} else {
		*entry = (uc_tlb_entry){FLASH_AS_DATA + address, UC_PROT_READ};
	}
	return true;
}

static bool is_wide(uint16_t first_half)
{
	return is_riscv ? first_half % 4 == 3 : first_half >= 0xe800;
}

static size_t count_instructions(size_t start, size_t end)
{
	size_t count = 0;

	for (size_t at = start; at < end; at += is_wide(flash[at]) ? 2 : 1) {
		count++;
	}
	return count;
}

static void print_span(void)
{
	uint64_t times = 0, waits = 0;
	size_t start = 0;

	jumps[block_end / 2].out++;
	block_end = 0;

	const uint64_t clocks = engine != NULL ? OF_MODEL(clocks)(engine) : 0;

	printf("span %" PRIx64 " %" PRIu64, path, clocks - engine_clocks);
	engine_clocks = clocks;
	path = 0;
	/* Each span starts with an empty cache. */
	misses += CACHE_LINES;
	for (size_t at = 1; at <= FLASH_SIZE / 2; at++) {
		waits += jumps[at].waits;
		jumps[at].waits = 0;
		if (jumps[at].in == 0 && jumps[at].out == 0) {
			continue;
		}
		if (times > 0) {
			printf(" %zu,%zu,%" PRIu64 ",%" PRIu64 ",%" PRIu64 ",%" PRIu64, 2 * start,
			       2 * at, times, jumps[start].in, jumps[at].out, waits);
			instructions += times * count_instructions(start, at);
		}
		times += jumps[at].in - jumps[at].out;
		jumps[start].in = jumps[start].out = 0;
		start = at;
		waits = 0;
	}
	jumps[start].in = jumps[start].out = 0;
	printf("\n");
}

/* The low word is read first. */
static uint64_t read_counter(uc_engine *uc, uint64_t offset, unsigned int size, void *unused)
{
	(void)uc;
	(void)size;
	(void)unused;
	if (offset != 0) {
		return instructions >> 32;
	}
	print_span();
	return (uint32_t)instructions;
}

/* The path leaves out what runs between a write of 1 and a write of 0. */
static void write_counter(uc_engine *uc, uint64_t offset, unsigned int size, uint64_t value,
			  void *unused)
{
	static uint64_t kept;

	(void)uc;
	(void)offset;
	(void)size;
	(void)unused;
	if (value != 0) {
		kept = path;
	} else {
		path = kept;
	}
}

/* The processor stands still while the engine works, so that each clock is counted once. */
static uint64_t read_engine(uc_engine *uc, uint64_t offset, unsigned int size, void *unused)
{
	(void)uc;
	(void)size;
	(void)unused;
	OF_MODEL(run)(engine, UINT32_MAX);
	return OF_MODEL(read)(engine, (uint32_t)offset);
}

static void write_engine(uc_engine *uc, uint64_t offset, unsigned int size, uint64_t value,
			 void *unused)
{
	(void)uc;
	(void)size;
	(void)unused;
	OF_MODEL(write)(engine, (uint32_t)offset, (uint32_t)value);
}

static void attach_engine(uc_engine *uc, const char *library)
{
	engine_library = dlopen(library, RTLD_NOW);
	if (engine_library == NULL) {
		printf("%s\n", dlerror());
		exit(1);
	}
	engine = OF_MODEL(create)();
	require(uc_mmio_map(uc, ENGINE, PAGE_SIZE, read_engine, NULL, write_engine, NULL));
}

static uint64_t read_ready(uc_engine *uc, uint64_t offset, unsigned int size, void *unused)
{
	(void)uc;
	(void)offset;
	(void)size;
	(void)unused;
	return 1;
}

/* The board configures it, but never reads it for a benchmark. */
static uint64_t refuse_generator(uc_engine *uc, uint64_t offset, unsigned int size, void *unused)
{
	(void)uc;
	(void)offset;
	(void)size;
	(void)unused;
	printf("there is no random generator here: counts must be repeatable\n");
	exit(1);
}

static void ignore_write(uc_engine *uc, uint64_t offset, unsigned int size, uint64_t value,
			 void *unused)
{
	(void)uc;
	(void)offset;
	(void)size;
	(void)value;
	(void)unused;
}

static void write_uarte(uc_engine *uc, uint64_t offset, unsigned int size, uint64_t value,
			void *unused)
{
	static uint64_t pointer;
	static char line[256];
	static size_t len;

	(void)size;
	(void)unused;
	if (offset == UARTE_TXD_PTR) {
		pointer = value;
	} else if (offset == UARTE_STARTTX) {
		require(uc_mem_read(uc, pointer, &line[len], 1));
		if (line[len] != '\n' && ++len < sizeof(line)) {
			return;
		}
		printf("uart %.*s\n", (int)len, line);
		if (fflush(stdout) != 0 || strncmp(line, "exit ", strlen("exit ")) == 0) {
			exit(0);
		}
		len = 0;
	}
}

int main(int argc, char *argv[])
{
	uint32_t vectors[2];
	uc_engine *uc;
	uc_hook hook;

	if (fread(flash, sizeof(flash), 1, stdin) != 1) {
		printf("standard input must hold an image of %d bytes\n", FLASH_SIZE);
		return 1;
	}
	memcpy(vectors, flash, sizeof(vectors));
	is_m4 = argc < 2 || strcmp(argv[1], "cortex-m4") == 0;
	is_riscv = !is_m4 && strcmp(argv[1], "rv32imac") == 0;
	if (is_riscv) {
		require(uc_open(UC_ARCH_RISCV, UC_MODE_RISCV32, &uc));
	} else {
		require(uc_open(UC_ARCH_ARM, UC_MODE_THUMB, &uc));
		require(uc_ctl_set_cpu_model(uc,
					     is_m4 ? UC_CPU_ARM_CORTEX_M4 : UC_CPU_ARM_CORTEX_M0));
		require(uc_reg_write(uc, UC_ARM_REG_SP, &vectors[0]));
	}
	require(uc_mem_map_ptr(uc, 0, FLASH_SIZE, UC_PROT_READ | UC_PROT_EXEC, flash));
	require(uc_mmio_map(uc, FLASH_AS_DATA, FLASH_SIZE, read_flash, NULL, NULL, NULL));
	require(uc_mem_map(uc, RAM, RAM_SIZE, UC_PROT_READ | UC_PROT_WRITE));
	require(uc_mmio_map(uc, UARTE, PAGE_SIZE, read_ready, NULL, write_uarte, NULL));
	require(uc_mmio_map(uc, COUNTER, PAGE_SIZE, read_counter, NULL, write_counter, NULL));
	require(uc_mmio_map(uc, RNG, PAGE_SIZE, refuse_generator, NULL, ignore_write, NULL));
	require(uc_mmio_map(uc, NVMC, PAGE_SIZE, read_ready, NULL, ignore_write, NULL));
	if (argc > 2 && strcmp(argv[2], "addresses") == 0) {
		require(uc_hook_add(uc, &hook, UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE,
				    (void *)note_address, NULL, 1, 0));
	} else if (argc > 2) {
		attach_engine(uc, argv[2]);
	}
	require(uc_ctl_tlb_mode(uc, UC_TLB_VIRTUAL));
	require(uc_hook_add(uc, &hook, UC_HOOK_TLB_FILL, (void *)map_page, NULL, 1, 0));
	require(uc_hook_add(uc, &hook, UC_HOOK_BLOCK, (void *)enter_block, NULL, 1, 0));
	require(uc_emu_start(uc, vectors[1], UINT32_MAX, 0, 0));
	printf("the processor halted\n");
	return 1;
}
