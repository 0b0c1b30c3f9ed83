// SPDX-License-Identifier: GPL-2.0
/* From figures to a total, and the state that it has earned. */
#include <linux/math64.h>

#include "set.h"

const char *pmc_fault_text(enum pmc_fault fault)
{
	static const char * const texts[] = {
		[PMC_FAULT_LOST] = "the counter was taken away or dropped events",
		[PMC_FAULT_LATE] = "a fold was late, so a wrap may be missing",
		[PMC_FAULT_CLOBBERED] = "something else reset or rewrote the PMU",
		[PMC_FAULT_ABSENT] = "a CPU lacks this event, or its device is gone",
		[PMC_FAULT_DEAD] = "the counter never moves: firmware or a hypervisor holds it off",
	};

	return texts[fault ?: PMC_FAULT_LOST];
}

static u64 scaled(const struct pmc_figures *figures)
{
	if (!figures->missed_ns)
		return figures->count;
	return mul_u64_u64_div_u64(figures->count, figures->enabled_ns,
				   figures->enabled_ns - figures->missed_ns);
}

/* The only place where a state is decided. */
static enum pmucount_state judge(const struct pmc_event *event, const struct pmc_figures *figures)
{
	enum pmucount_state state;

	if (figures->fault == PMC_FAULT_DEAD)
		state = PMUCOUNT_DEAD;
	else if (figures->fault || (figures->missed_ns && event->terms.pinned))
		state = PMUCOUNT_INCOMPLETE;
	else if (figures->missed_ns)
		state = figures->missed_ns < figures->enabled_ns ? PMUCOUNT_ESTIMATED : PMUCOUNT_WAITING;
	else
		state = event->stand_in ? PMUCOUNT_APPROXIMATE : PMUCOUNT_EXACT;
	return max_t(u8, state, READ_ONCE(event->set->doubt));
}

static void describe(struct pmucount_detail *detail, const struct pmc_event *event,
		     const struct pmc_figures *figures)
{
	detail->state = judge(event, figures);
	detail->key = event->terms.key;
	detail->counted = figures->count;
	detail->enabled_ns = figures->enabled_ns;
	detail->counted_ns = figures->enabled_ns - figures->missed_ns;
	if (detail->state == PMUCOUNT_WAITING || detail->state == PMUCOUNT_DEAD)
		detail->total = 0;
	else
		detail->total = detail->state == PMUCOUNT_ESTIMATED ? scaled(figures) : figures->count;
}

static bool shares_events(const struct pmc_event *event, const struct pmc_bank *bank)
{
	const struct pmc_counter *counter = bank->pmu ? event->holds[bank->pmu->kind].counter : NULL;

	return !event->device && counter && pmc_counter_siblings(counter, bank);
}

/* Whether a zero from this CPU would be a measurement. */
static bool was_looked_at(const struct pmc_event *event, unsigned int cpu)
{
	const struct pmc_slot *slot = per_cpu_ptr(event->slots, cpu);
	const struct pmc_bank *bank = per_cpu_ptr(&pmc_banks, cpu);

	return slot->seen.enabled_ns || slot->seen.count ||
	       (bank->online && cpumask_test_cpu(cpu, &event->set->cpus) &&
		(slot->tally || event->priority == PMC_IDLE));
}

/* The event's total as of the last gather: on one CPU, or on PMC_ALL_BANKS. */
void pmc_total(struct pmc_total *total, const struct pmc_event *event, int only)
{
	bool looked = event->device && only == PMC_ALL_BANKS;
	struct pmucount_detail *detail = &total->detail;
	struct pmc_figures sum = {}, by_bank = {};
	unsigned int cpu;

	lockdep_assert_held(&pmucount_lock);
	total->elapsed_ns = 0;
	for_each_possible_cpu(cpu) {
		const struct pmc_figures *seen = &per_cpu_ptr(event->slots, cpu)->seen;

		if (only != PMC_ALL_BANKS && (cpu != only || event->device))
			continue;
		WARN_ON_ONCE(seen->missed_ns > seen->enabled_ns);
		looked = looked || was_looked_at(event, cpu);
		sum.count += seen->count;
		sum.enabled_ns += seen->enabled_ns;
		sum.missed_ns += seen->missed_ns;
		sum.fault = max(sum.fault, seen->fault);
		total->elapsed_ns = max(total->elapsed_ns, seen->enabled_ns);
		/* Clusters take their turns apart, so scale each bank, then for those with no turn. */
		if (seen->missed_ns < seen->enabled_ns)
			by_bank.count += scaled(seen);
		else
			by_bank.missed_ns += seen->enabled_ns;
	}
	describe(detail, event, &sum);
	by_bank.enabled_ns = sum.enabled_ns;
	if (detail->state == PMUCOUNT_ESTIMATED && sum.missed_ns)
		detail->total = scaled(&by_bank);
	if (!looked)
		detail->state = max_t(u32, detail->state, PMUCOUNT_WAITING);
	else if (only != PMC_ALL_BANKS && shares_events(event, per_cpu_ptr(&pmc_banks, only)))
		detail->state = max_t(u32, detail->state, PMUCOUNT_APPROXIMATE);
	total->trouble = detail->state >= PMUCOUNT_INCOMPLETE ? pmc_fault_text(sum.fault) : NULL;
}

/* The other CPUs' slots stand still, unless a sync is under way. */
static noinline bool add_other_cpus(const struct pmc_set *set, const struct pmc_slot *slot,
				    struct pmucount_reading *reading)
{
	unsigned int cpu, sequence = raw_read_seqcount(&set->syncing);
	bool flawless = !(sequence & 1);

	for (; slot; slot = slot->next, reading++) {
		for_each_possible_cpu(cpu) {
			const struct pmc_slot *other = per_cpu_ptr(slot->event->slots, cpu);

			if (other == slot)
				continue;
			reading->total += other->live.count;
			flawless &= !other->live.missed_ns && !other->live.fault;
		}
	}
	return flawless && !read_seqcount_retry(&set->syncing, sequence);
}

/* Just after a fold, the totals that need no judging: no gap, no fault, no doubt. */
static __always_inline bool read_flawless(const struct pmc_set *set, struct pmc_span *span,
					  const struct pmc_bank *bank, struct pmucount_reading *readings)
{
	struct pmucount_reading *reading = readings;
	const struct pmc_slot *slot;

	if (!pmc_settle(span, bank))
		return false;
	slot = span->slots;
	do {
		const struct pmc_event *event = slot->event;

		*reading++ = (struct pmucount_reading){
			slot->live.count + pmc_count(slot->tally),
			event->stand_in ? PMUCOUNT_APPROXIMATE : PMUCOUNT_EXACT, event->terms.key
		};
		slot = slot->next;
	} while (slot);
	return nr_cpu_ids == 1 || set->reach == PMC_EACH_CPU || add_other_cpus(set, span->slots, readings);
}

static __always_inline bool is_local(const struct pmc_set *set, const struct pmc_span *span,
				     unsigned int room)
{
	return likely(span->running && span->local_rows - 1 < room && !READ_ONCE(set->doubt));
}

#ifdef CONFIG_PMUCOUNT_TASK
/* As pmc_read_local(), for a bank's listener. */
int pmc_read_folded(const struct pmc_set *set, const struct pmc_bank *bank,
		    struct pmucount_reading *readings, unsigned int room)
{
	struct pmc_span *span = per_cpu_ptr(set->spans, bank->cpu);

	return is_local(set, span, room) && read_flawless(set, span, bank, readings) ? span->local_rows : -EAGAIN;
}
#endif

/* Those who read each CPU's own part cannot gather, so their flaws are judged here. */
static noinline bool judge_here(struct pmc_span *span, struct pmc_bank *bank,
				struct pmucount_reading *readings)
{
	u64 now = pmc_fold(bank);
	const struct pmc_slot *slot;

	pmc_settle(span, bank);
	for (slot = span->slots; slot; slot = slot->next) {
		struct pmc_figures figures = pmc_figures_now(slot, span, now);
		struct pmucount_detail detail;

		describe(&detail, slot->event, &figures);
		*readings++ = pmc_reading_of(&detail);
	}
	return true;
}

/**
 * pmc_read_local() - get the totals with no lock and no call to another CPU, from any context
 * @set: the set
 * @readings: gets one for each row
 * @room: how many it can hold
 *
 * Return: how many there are, or -EAGAIN if there are none, or they do not fit or need pmc_gather().
 */
int pmc_read_local(const struct pmc_set *set, struct pmucount_reading *readings, unsigned int room)
{
	struct pmc_span *span;
	struct pmc_bank *bank;
	unsigned long flags;
	int rows = -EAGAIN;

	local_irq_save(flags);
	bank = this_cpu_ptr(&pmc_banks);
	span = this_cpu_ptr(set->spans);
	if (is_local(set, span, room) && likely(!READ_ONCE(bank->busy))) {
		pmc_bank_enter(bank);
		/* Had interrupts been on, an overdue timer would have run: then no fold is late. */
		if (unlikely(irqs_disabled_flags(flags) || !bank->active ||
			     bank->hw.ops->read(&bank->hw, bank->active) || !pmc_fold_plainly(bank)))
			pmc_fold(bank);
		if (likely(read_flawless(set, span, bank, readings)) ||
		    (PMC_HAS_DEVICES && set->reach == PMC_EACH_CPU && judge_here(span, bank, readings)))
			rows = span->local_rows;
		pmc_bank_leave(bank);
	}
	local_irq_restore(flags);
	return rows;
}
