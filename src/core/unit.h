/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCOUNT_UNIT_H
#define PMUCOUNT_UNIT_H

#include <linux/hrtimer.h>
#include <linux/percpu.h>
#include <linux/smp.h>
#include <linux/timekeeping.h>

#include "source.h"

/* Why a total is not to be trusted. A sum over CPUs reports the highest. */
enum pmucount_fault {
	PMUCOUNT_FAULT_NONE,
	PMUCOUNT_FAULT_LOST,
	PMUCOUNT_FAULT_LATE,
	PMUCOUNT_FAULT_CLOBBERED,
	PMUCOUNT_FAULT_ABSENT,
	PMUCOUNT_FAULT_DEAD,
};

/**
 * struct pmucount_tally - what one channel has counted on one unit; it only grows
 * @counter: the back end's view of it
 * @last: the raw value at the last fold
 * @base: the count, less @last
 * @disturbed: it has been off the counters or had a fault. Until then, all below
 *	is zero and readers need not look at it
 * @waiting: it should be on a counter, and is not
 * @fault: the latest fault
 * @lasting: @fault still holds
 * @faults: how many there have been
 * @waited_ns: time off the counters; while it is @waiting, less the present time
 * @on: it is among the unit's counters
 * @fresh: it has no baseline yet
 * @claimed: the back end's claim() holds a counter for it; under pmucount_lock
 * @sampling: its sampler's state, or NULL
 * @width: bits in the raw value
 */
struct pmucount_tally {
	struct pmucount_counter counter;
	u64 last;
	u64 base;
	bool disturbed;
	bool waiting;
	u8 fault;
	bool lasting;
	u32 faults;
	u64 waited_ns;
	bool on;
	bool fresh;
	bool claimed;
	u8 width;
	struct pmucount_sampling_state *sampling;
} ____cacheline_aligned_in_smp;

/**
 * struct pmucount_unit - one set of registers: a CPU's, or a device's
 * @counters: the tallies that are on a counter
 * @source: its PMU entry; NULL for a CPU that has no usable counters
 * @read: the back end's, kept here for the hot path
 * @epoch: changes whenever one of its tallies has a fault, starts to wait or is rebased; never 0
 * @busy: its state is being changed, so an NMI must keep out
 * @granted: the task on it may read the registers
 * @deferred: an overflow came while it was busy
 * @direct: it does not count through perf; for the hot path too
 * @online: it may count
 * @has_irq: the overflow interrupt passed the self-test
 * @irq_open: the back end's open_irq() holds it
 * @tested: the self-test has run
 * @slot: its index in per-CPU arrays
 * @present: the shares that the task on it counts in
 * @sampling: the counters whose interrupts take samples
 * @nr_samplers: its counters that sample, by interrupt or by timer
 * @dead: the counters that failed the self-test
 * @interrupt_ns: what an overflow interrupt took in the self-test, from entry to return; 0 if unknown
 * @interrupts: overflow interrupts taken
 * @folded_ns: when the last fold that looked at the clock ran
 * @timer: a CPU's fold timer
 *
 * A CPU's unit, and everything in that CPU's slot of a channel, a request or a
 * group, belongs to that CPU with interrupts off while it is online, and to the
 * holder of pmucount_lock otherwise. A device's always belongs to the latter.
 */
struct pmucount_unit {
	struct pmucount_counter *counters;
	struct pmucount_source *source;
	enum pmucount_verdict (*read)(const struct pmucount_pmu *pmu,
				      struct pmucount_counter *counters);
	u32 epoch;
	bool busy;
	bool granted;
	bool deferred;
	bool direct;
	bool online;
	bool has_irq;
	bool irq_open;
	bool tested;
	unsigned int slot;
	struct pmucount_share *present;
	u32 sampling;
	u32 nr_samplers;
	u32 dead;
	u32 interrupt_ns;
	unsigned long interrupts;
	u64 folded_ns;
	struct hrtimer timer;
};

DECLARE_PER_CPU(struct pmucount_unit, pmucount_units);

/* The CPUs whose units are online. Guarded by pmucount_lock. */
extern struct cpumask pmucount_cpus;

static inline struct pmucount_unit *pmucount_unit_of(const struct pmucount_source *source,
						     unsigned int slot)
{
	return source->device ?: per_cpu_ptr(&pmucount_units, slot);
}

static inline struct pmucount_tally *pmucount_tally_of(struct pmucount_counter *counter)
{
	return container_of(counter, struct pmucount_tally, counter);
}

/* Safe in an NMI, in the idle path and while the system suspends. */
static inline u64 pmucount_now(void)
{
	return ktime_get_mono_fast_ns();
}

static inline void pmucount_unit_enter(struct pmucount_unit *unit)
{
	WRITE_ONCE(unit->busy, true);
	barrier();
}

/* After no more than a peek. The fold timer sees to an overflow that was deferred. */
static inline void pmucount_unit_leave_unchanged(struct pmucount_unit *unit)
{
	barrier();
	WRITE_ONCE(unit->busy, false);
}

void pmucount_unit_catch_up(struct pmucount_unit *unit);

static inline void pmucount_unit_leave(struct pmucount_unit *unit)
{
	if (unlikely(unit->granted | READ_ONCE(unit->deferred)))
		pmucount_unit_catch_up(unit);
	pmucount_unit_leave_unchanged(unit);
}

static __always_inline u64 pmucount_tally_count(const struct pmucount_tally *tally)
{
	return tally->base + tally->last;
}

/*
 * The one fold: count += (raw - last) & mask. As the count is base + last, there
 * is nothing to add unless the raw value has gone down; then this returns false
 * and leaves it to pmucount_fold(). The reader, the timer, the interrupt and the
 * task switch all fold, so an extra call is harmless.
 */
static __always_inline bool pmucount_fold_tally(struct pmucount_tally *tally)
{
	u64 raw = tally->counter.raw;

	if (unlikely(raw < tally->last))
		return false;
	tally->last = raw;
	return true;
}

void pmucount_on_cpus(smp_cond_func_t wanted, smp_call_func_t function, void *argument);
void pmucount_rebase(struct pmucount_unit *unit, struct pmucount_tally *tally, u64 gain);
u64 pmucount_fold(struct pmucount_unit *unit);
void pmucount_unit_disturb(struct pmucount_unit *unit, struct pmucount_tally *tally);
void pmucount_unit_fault(struct pmucount_unit *unit, struct pmucount_tally *tally,
			 enum pmucount_fault fault);
void pmucount_unit_init(struct pmucount_unit *unit, struct pmucount_source *source,
			unsigned int slot);
void pmucount_unit_program(struct pmucount_unit *unit, bool from_scratch);
void pmucount_unit_set_counters(struct pmucount_unit *unit, struct pmucount_counter *counters);
void pmucount_unit_test(struct pmucount_unit *unit);

#endif
