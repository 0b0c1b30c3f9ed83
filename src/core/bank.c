// SPDX-License-Identifier: GPL-2.0
/* One set of registers: turning their values into counts, by read, timer and interrupt. */
#include <linux/jiffies.h>
#include <linux/math64.h>
#include <asm/irq_regs.h>

#include "bank.h"
#include "compat.h"
#include "hw/cpu.h"

/* The timer may be three periods late before a wrap can be missed. */
#define FOLDS_PER_WRAP	4
/* Some clocks only move at a tick. */
#define CLOCK_ERROR_NS	(2 * TICK_NSEC)

DEFINE_PER_CPU(struct pmc_bank, pmc_banks);
struct cpumask pmc_cpus;

static void tally_fault(struct pmc_bank *bank, struct pmc_tally *tally, enum pmc_fault fault)
{
	if (tally->fault_ns == PMC_LASTING)
		return;
	tally->fault = fault;
	tally->fault_ns = bank->now;
	bank->flaws++;
}

static u64 most_events(const struct pmc_bank *bank, u64 ns)
{
	return mul_u64_u32_div(ns + CLOCK_ERROR_NS, bank->hw.table.max_mhz, NSEC_PER_USEC);
}

static unsigned int register_bits(const struct pmc_bank *bank, const struct pmucount_counter *hw)
{
	return hw->index == PMUCOUNT_CYCLE_COUNTER && bank->hw.flags & PMUCOUNT_WIDE_CYCLE_COUNTER ?
	       64 : bank->hw.width;
}

static void note_losses(struct pmc_bank *bank)
{
	struct pmucount_counter *hw;

	pmucount_for_each_counter(hw, bank->active) {
		if (hw->lost)
			tally_fault(bank, pmc_tally_of(hw), PMC_FAULT_LOST);
		hw->lost = false;
	}
}

static void tally_on(struct pmc_bank *bank, struct pmc_tally *tally)
{
	unsigned int bits = bank->hw.flags & PMUCOUNT_LONG_COUNTS ? 64 : register_bits(bank, &tally->hw);

	tally->wrap = GENMASK_ULL(bits - 1, 0) + 1;
	tally->on = true;
	tally->missed_ns += bank->now;
	if (bank->proven & BIT(tally->hw.index) &&
	    (tally->hw.code != bank->silent || tally->hw.index == PMUCOUNT_CYCLE_COUNTER))
		return;
	tally->fault = PMC_FAULT_DEAD;
	tally->fault_ns = PMC_LASTING;
}

/* Just after a fold. pmc_bank_load() must follow. */
void pmc_tally_off(struct pmc_bank *bank, struct pmc_tally *tally)
{
	tally->on = false;
	tally->missed_ns -= bank->now;
	tally->fault_ns = min(tally->fault_ns, bank->now);
	bank->flaws++;
	if (tally->watcher)
		tally->watcher->update(bank, tally);
}

/* The registers have just been programmed. Take a baseline for the newcomers, or for @all. */
static void take_baselines(struct pmc_bank *bank, bool all)
{
	struct pmucount_counter *hw;

	if (bank->active && bank->hw.ops->read(&bank->hw, bank->active))
		note_losses(bank);
	pmucount_for_each_counter(hw, bank->active) {
		struct pmc_tally *tally = pmc_tally_of(hw);

		if (tally->on && !all)
			continue;
		pmc_rebase(tally, 0);
		if (!tally->on)
			tally_on(bank, tally);
		if (tally->watcher)
			tally->watcher->update(bank, tally);
	}
}

/* The registers have lost their contents. Count on from whatever they hold now. */
void pmc_bank_revive(struct pmc_bank *bank)
{
	const struct pmucount_ops *ops = bank->hw.ops;

	if (ops->repair)
		ops->repair(&bank->hw, bank->active);
	else if (ops->program)
		ops->program(&bank->hw, bank->active);
	take_baselines(bank, true);
}

/* Returns false if a register has moved further than there was time for. */
static bool add_gains(struct pmc_bank *bank, u64 since)
{
	/* A device may report in batches. The clock is read again, to be later than the read. */
	u64 most = bank->device || !bank->hw.table.max_mhz ? U64_MAX :
		   most_events(bank, max(pmc_clock(), bank->now) - since);
	struct pmucount_counter *hw;

	pmucount_for_each_counter(hw, bank->active) {
		struct pmc_tally *tally = pmc_tally_of(hw);
		u64 gain = (hw->raw - tally->last) & (tally->wrap - 1);

		if (gain > most)
			return false;
		pmc_rebase(tally, gain);
		if (register_bits(bank, hw) < 64 && bank->now - since >= bank->wrap_ns)
			tally_fault(bank, tally, PMC_FAULT_LATE);
	}
	return true;
}

static noinline void fold_with_care(struct pmc_bank *bank, enum pmucount_verdict verdict, u64 since)
{
	struct pmucount_counter *hw;

	note_losses(bank);
	if (verdict != PMUCOUNT_CLOBBERED && add_gains(bank, since))
		return;
	pmucount_for_each_counter(hw, bank->active)
		tally_fault(bank, pmc_tally_of(hw), PMC_FAULT_CLOBBERED);
	if (bank->hands_off)
		take_baselines(bank, true);
	else
		pmc_bank_revive(bank);
}

/* Add what the registers have gained to their tallies, or say why not. Returns the bank's time. */
u64 pmc_fold(struct pmc_bank *bank)
{
	u64 now = pmc_clock(), since = bank->now;
	enum pmucount_verdict verdict;

	if (unlikely(now <= since))
		now = since + 1;
	bank->now = now;
	if (!bank->active)
		return now;
	verdict = bank->hw.ops->read(&bank->hw, bank->active);
	if (unlikely(verdict || now - since >= bank->wrap_ns || !pmc_fold_plainly(bank)))
		fold_with_care(bank, verdict, since);
	return now;
}

static __always_inline void fold_and_tell(struct pmc_bank *bank, struct pt_regs *regs)
{
	struct pmucount_counter *hw;

	pmc_fold(bank);
	pmucount_for_each_counter(hw, bank->active) {
		struct pmc_tally *tally = pmc_tally_of(hw);

		if (tally->watcher)
			tally->watcher->overflow(bank, tally, regs);
	}
}

void pmc_bank_catch_up(struct pmc_bank *bank)
{
	if (READ_ONCE(bank->deferred)) {
		WRITE_ONCE(bank->deferred, false);
		fold_and_tell(bank, NULL);
	}
	if (bank->listener)
		bank->listener(bank);
}

void pmucount_overflow(struct pt_regs *regs)
{
	struct pmc_bank *bank = this_cpu_ptr(&pmc_banks);

	bank->interrupts++;
	if (READ_ONCE(bank->busy)) {
		WRITE_ONCE(bank->deferred, true);
		return;
	}
	pmc_bank_enter(bank);
	fold_and_tell(bank, regs);
	pmc_bank_leave(bank);
}

#ifdef CONFIG_PMUCOUNT_TASK
void pmucount_disturbed(void)
{
	struct pmc_bank *bank = this_cpu_ptr(&pmc_banks);

	if (!bank->listener || !bank->online)
		return;
	pmc_bank_enter(bank);
	pmc_fold(bank);
	pmc_bank_leave(bank);
}
#endif

/* It stands in for the interrupt too, since some parts lose an overflow now and then. */
static enum hrtimer_restart fold_on_timer(struct hrtimer *timer)
{
	struct pmc_bank *bank = container_of(timer, struct pmc_bank, timer);

	pmc_bank_enter(bank);
	fold_and_tell(bank, get_irq_regs());
	pmc_bank_leave(bank);
	hrtimer_forward_now(timer, ns_to_ktime(bank->period_ns));
	return HRTIMER_RESTART;
}

/* Make exactly these tallies count. Just after a fold. */
void pmc_bank_load(struct pmc_bank *bank, struct pmucount_counter *active)
{
	bool was_counting = bank->active;

	bank->active = active;
	if (bank->hw.ops->program)
		bank->hw.ops->program(&bank->hw, active);
	take_baselines(bank, false);
	if (bank->device)
		return;
	lockdep_assert_irqs_disabled();
	if (!active)
		hrtimer_try_to_cancel(&bank->timer);	/* it runs here, so it is not running */
	else if (!was_counting)
		hrtimer_start(&bank->timer, ns_to_ktime(bank->period_ns),
			      HRTIMER_MODE_REL_PINNED_HARD);
}

/* Raise the software increment event on the calling CPU, or only see whether it can be. */
bool pmc_increment(bool once)
{
	struct pmc_bank *bank;
	bool possible;

	local_irq_disable();
	bank = this_cpu_ptr(&pmc_banks);
	possible = bank->online && bank->pmu && bank->hw.ops->increment;
	if (possible && once)
		bank->hw.ops->increment(&bank->hw, bank->active);
	local_irq_enable();
	return possible;
}

void pmc_bank_init(struct pmc_bank *bank, struct pmc_pmu *pmu, const struct pmucount_pmu *hw)
{
	bank->hw = *hw;
	bank->silent = PMC_NO_CODE;
	bank->wrap_ns = U64_MAX;
	/* A wider count may have a 32-bit register behind it, so fold as often for that. */
	if (hw->table.max_mhz)
		bank->wrap_ns = div_u64(BIT_ULL(min_t(u8, hw->width, 32)) * NSEC_PER_USEC,
					hw->table.max_mhz);
	bank->period_ns = min_t(u64, bank->wrap_ns / FOLDS_PER_WRAP, NSEC_PER_SEC);
	bank->slack = min_t(u64, most_events(bank, 0), U32_MAX);
	hrtimer_setup(&bank->timer, fold_on_timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	bank->pmu = pmu;
}
