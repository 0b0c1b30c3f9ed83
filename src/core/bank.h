/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_BANK_H
#define PMC_BANK_H

#include <linux/hrtimer.h>
#include <linux/percpu.h>
#include <linux/timekeeping.h>
#include <pmucount/backend.h>

/* Why a total is not to be trusted. A sum over CPUs reports the highest. */
enum pmc_fault {
	PMC_FAULT_NONE,
	PMC_FAULT_LOST,
	PMC_FAULT_LATE,
	PMC_FAULT_CLOBBERED,
	PMC_FAULT_ABSENT,
	PMC_FAULT_DEAD,
};

/* The time of a fault that has not ended. */
#define PMC_LASTING	U64_MAX

/* Where the back end's claim() hands out the registers, what a tally has from it. */
enum pmc_claim { PMC_UNCLAIMED, PMC_CLAIMED, PMC_EVICTED };

/**
 * struct pmc_tally - a counter's figures on one bank. They only grow
 * @hw: its register, as the back end sees it
 * @last: that register's value at the last fold
 * @base: the count, less @last
 * @wrap: what the register loses when it goes round; 0 if that is 2^64
 * @missed_ns: time without a register; while it is not @on, less the bank's time
 * @fault_ns: when @fault happened, or PMC_LASTING
 * @watcher: see struct pmc_watcher; usually NULL
 * @on: it has a register. A zeroed tally has none, so it misses all time
 * @fault: the latest enum pmc_fault
 * @claim: an enum pmc_claim; under pmucount_lock
 */
struct pmc_tally {
	struct pmucount_counter hw;
	u64 last;
	u64 base;
	u64 wrap;
	u64 missed_ns;
	u64 fault_ns;
	const struct pmc_watcher *watcher;
	bool on;
	u8 fault;
	u8 claim;
};

/**
 * struct pmc_bank - one set of registers: a CPU's, or a device's
 * @active: the tallies that have a register
 * @now: the time of the last fold. Each fold moves it on by a nanosecond or
 *	more, so a gap between two folds shows even if the clock stood still
 * @slack: a gain this small needs no clock to be believed
 * @flaws: goes up whenever a gap or a fault may have begun here
 * @busy: its state is being changed, so an NMI must keep out
 * @deferred: an overflow came while it was busy
 * @online: it may count
 * @device: it is not a CPU's
 * @hands_off: user mode may program the registers, so they are not put right
 * @listener: called after each change, with the bank still entered; or NULL
 * @pmu: its PMU; NULL for a CPU whose counters cannot be used
 * @cpu: where its tallies and slots are in per-CPU memory; 0 for a device
 * @period_ns: time between the timer's folds
 * @wrap_ns: the shortest time in which a register can go all the way round
 * @proven: the registers of a kind that the self-test saw moving
 * @dead: those of a kind that it saw standing still
 * @silent: a code that stood still on a proven event counter, or PMC_NO_CODE
 * @has_irq: the overflow interrupt passed the self-test
 * @irq_open: the back end's open_irq() holds it
 * @interrupt_ns: what a whole interrupt took in the self-test; 0 if unknown
 * @interrupts: overflow interrupts taken
 * @loan: while its registers are borrowed from perf's driver; else NULL
 * @hw: its description. The operations in it are this bank's drive
 * @timer: a CPU's fold timer
 *
 * An online CPU's bank belongs to that CPU with interrupts off, and so do its
 * tallies, slots and spans. Any other belongs to the holder of pmucount_lock.
 */
struct pmc_bank {
	struct pmucount_counter *active;
	u64 now;
	u32 slack;
	unsigned long flaws;
	bool busy;
	bool deferred;
	bool online;
	bool device;
	bool hands_off;
	void (*listener)(struct pmc_bank *bank);
	struct pmc_pmu *pmu;
	unsigned int cpu;
	u32 period_ns;
	u64 wrap_ns;
	u32 proven;
	u32 dead;
	u32 silent;
	bool has_irq;
	bool irq_open;
	u32 interrupt_ns;
	unsigned long interrupts;
	struct pmc_loan *loan;
	struct pmucount_pmu hw;
	struct hrtimer timer;
};

#define PMC_NO_CODE	U32_MAX

/**
 * struct pmc_watcher - lets a feature act on a counter, which is then one event's alone
 * @size: of the structure that starts with each tally
 * @init: sets up one of those. @tag is the event's key, or else its row's number
 * @update: the tally has gained or lost a register, or the register its value
 * @run: the event has started or stopped counting on this bank
 * @overflow: the register may have overflowed. @regs is NULL if that was a while ago
 *
 * The last three run on the bank's CPU, just after a fold.
 */
struct pmc_watcher {
	size_t size;
	void (*init)(struct pmc_tally *tally, u32 tag);
	void (*update)(struct pmc_bank *bank, struct pmc_tally *tally);
	void (*run)(struct pmc_bank *bank, struct pmc_tally *tally, bool running);
	void (*overflow)(struct pmc_bank *bank, struct pmc_tally *tally, struct pt_regs *regs);
};

DECLARE_PER_CPU(struct pmc_bank, pmc_banks);

/* The CPUs whose banks answer cross-calls. Guarded by pmucount_lock. */
extern struct cpumask pmc_cpus;

/* Only other modules bring devices, and only they and perf hand out registers by claim(). */
#define PMC_HAS_DEVICES	IS_ENABLED(CONFIG_PMUCOUNT_API)
#define PMC_HAS_CLAIMS	(PMC_HAS_DEVICES || IS_ENABLED(CONFIG_PERF_EVENTS))

static inline struct pmc_tally *pmc_tally_of(struct pmucount_counter *hw)
{
	return container_of(hw, struct pmc_tally, hw);
}

static __always_inline u64 pmc_count(const struct pmc_tally *tally)
{
	return tally->base + tally->last;
}

static __always_inline u64 pmc_missed_ns(const struct pmc_tally *tally, u64 now)
{
	return tally->missed_ns + (likely(tally->on) ? 0 : now);
}

/* Take the raw value as the new baseline, with @gain events since the last one. */
static __always_inline void pmc_rebase(struct pmc_tally *tally, u64 gain)
{
	tally->base = pmc_count(tally) + gain - tally->hw.raw;
	tally->last = tally->hw.raw;
}

/* Just after a fold, make the register overflow after @events more. What it gains meanwhile is kept. */
static __always_inline void pmc_tally_arm(struct pmc_bank *bank, struct pmc_tally *tally, u32 events)
{
	tally->hw.raw = tally->last;
	pmc_rebase(tally, bank->hw.ops->arm(&bank->hw, &tally->hw, events));
}

/* Safe in an NMI, in the idle path and while the system suspends. */
static inline u64 pmc_clock(void)
{
	return ktime_get_mono_fast_ns();
}

static __always_inline void pmc_bank_enter(struct pmc_bank *bank)
{
	WRITE_ONCE(bank->busy, true);
	barrier();
}

void pmc_bank_catch_up(struct pmc_bank *bank);

static __always_inline void pmc_bank_leave(struct pmc_bank *bank)
{
	if (unlikely(bank->listener || READ_ONCE(bank->deferred)))
		pmc_bank_catch_up(bank);
	barrier();
	WRITE_ONCE(bank->busy, false);
}

/*
 * The usual fold: no register has gained more than a clock could dispute. As a
 * count is base + last, that takes one store. Otherwise this returns false, and
 * pmc_fold() sees to the rest.
 */
static __always_inline bool pmc_fold_plainly(const struct pmc_bank *bank)
{
	struct pmucount_counter *hw = bank->active;
	u32 slack = bank->slack;

	do {
		struct pmc_tally *tally = pmc_tally_of(hw);
		u64 raw = hw->raw, gain = raw - tally->last;

		if (unlikely(gain > slack)) {
			if (gain + tally->wrap > slack)
				return false;
			tally->base += tally->wrap;
		}
		tally->last = raw;
		hw = hw->next;
	} while (hw);
	return true;
}

u64 pmc_fold(struct pmc_bank *bank);
void pmc_tally_off(struct pmc_bank *bank, struct pmc_tally *tally);
void pmc_bank_load(struct pmc_bank *bank, struct pmucount_counter *active);
bool pmc_increment(bool once);
void pmc_bank_revive(struct pmc_bank *bank);
void pmc_bank_init(struct pmc_bank *bank, struct pmc_pmu *pmu, const struct pmucount_pmu *hw);

/* selftest.c */
void pmc_bank_test(struct pmc_bank *bank);

#endif
