/* SPDX-License-Identifier: Apache-2.0 */

/* The engine's driver: one thread has it at a time, and sleeps while it works. */

#define DT_DRV_COMPAT ioe_engine

#include <zephyr/device.h>
#include <zephyr/kernel.h>

#include "backends/engine/job.h"

#define BASE         DT_INST_REG_ADDR(0)
#define CLOCK_HZ     DT_INST_PROP(0, clock_frequency)
/* A shorter command ends sooner than a thread could sleep and wake. */
#define SLEEP_CLOCKS 2000
#define SLACK_MS     10

BUILD_ASSERT(DT_NUM_INST_STATUS_OKAY(DT_DRV_COMPAT) == 1, "ioe-crypto drives one engine");

static K_MUTEX_DEFINE(lock);
static K_SEM_DEFINE(is_idle, 0, 1);

bool ioe_engine_lock(void)
{
	return !k_is_user_context() && !k_is_pre_kernel() && !k_is_in_isr() &&
	       k_mutex_lock(&lock, K_FOREVER) == 0;
}

void ioe_engine_unlock(void)
{
	(void)k_mutex_unlock(&lock);
}

void ioe_engine_write(uint32_t offset, const void *words, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		sys_write32(UNALIGNED_GET((const uint32_t *)words + i), BASE + offset + 4 * i);
	}
}

void ioe_engine_read(uint32_t offset, void *words, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		UNALIGNED_PUT(sys_read32(BASE + offset + 4 * i), (uint32_t *)words + i);
	}
}

void ioe_engine_wait(uint32_t clocks)
{
	if (clocks >= SLEEP_CLOCKS) {
		k_sem_reset(&is_idle);
		sys_write32(1, BASE + ENGINE_INTERRUPT);
		irq_enable(DT_INST_IRQN(0));
		(void)k_sem_take(&is_idle, K_MSEC(SLACK_MS + clocks / (CLOCK_HZ / MSEC_PER_SEC)));
		sys_write32(0, BASE + ENGINE_INTERRUPT);
	}
}

static void on_interrupt(const void *unused)
{
	sys_write32(0, BASE + ENGINE_INTERRUPT);
	/* So that the line has fallen before the handler returns, and is not left pending. */
	(void)sys_read32(BASE + ENGINE_ID);
	/* An engine that has died may hold it high. */
	irq_disable(DT_INST_IRQN(0));
	k_sem_give(&is_idle);
}

/* It does not look for the engine, since an FPGA may be loaded later. */
static int start(const struct device *unused)
{
	/* NOLINTNEXTLINE(misc-redundant-expression): Zephyr's macro masks flags of 0. */
	IRQ_CONNECT(DT_INST_IRQN(0), DT_INST_IRQ(0, priority), on_interrupt, NULL, 0);
	return 0;
}

extern const struct crypto_driver_api ioe_engine_crypto_api;

DEVICE_DT_INST_DEFINE(0, start, NULL, NULL, NULL, PRE_KERNEL_1, CONFIG_KERNEL_INIT_PRIORITY_DEVICE,
		      COND_CODE_1(CONFIG_CRYPTO, (&ioe_engine_crypto_api), (NULL)));
