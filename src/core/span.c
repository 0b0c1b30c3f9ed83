// SPDX-License-Identifier: GPL-2.0
/*
 * A set on each of its banks. Registers run freely and tallies only grow, so to
 * start is to subtract a tally's figures and to stop is to add them again.
 */
#include <linux/smp.h>

#include "compat.h"
#include "set.h"

/* What a slot looks at on a bank that cannot count its event. */
static struct pmc_tally absent = { .fault = PMC_FAULT_ABSENT, .fault_ns = PMC_LASTING };

/* For pmc_settle(). Here and below, the bank has just been folded. */
bool pmc_note_flaws(struct pmc_span *span, const struct pmc_bank *bank)
{
	struct pmc_slot *slot;
	bool flawless = true;

	for (slot = span->slots; slot; slot = slot->next) {
		const struct pmc_tally *tally = slot->tally;
		u64 missed_ns = pmc_missed_ns(tally, bank->now);

		if (span->running) {
			slot->live.missed_ns += missed_ns - slot->missed_ns;
			if (tally->fault_ns > span->since_ns)
				slot->live.fault = max(slot->live.fault, tally->fault);
		}
		slot->missed_ns = missed_ns;
		if (!tally->on || tally->fault_ns == PMC_LASTING || slot->live.missed_ns || slot->live.fault)
			flawless = false;
	}
	span->flawless_at = bank->flaws - !flawless;
	return flawless;
}

/* After pmc_settle(). */
struct pmc_figures pmc_figures_now(const struct pmc_slot *slot, const struct pmc_span *span, u64 now)
{
	struct pmc_figures figures = slot->live;

	figures.enabled_ns += span->ran_ns;
	if (span->running) {
		figures.count += pmc_count(slot->tally);
		figures.enabled_ns += now - span->since_ns;
	}
	return figures;
}

/* For what the tally cannot know: a gap, a fault or an estimate. */
void pmc_slot_add(struct pmc_slot *slot, struct pmc_bank *bank, const struct pmc_figures *figures)
{
	slot->live.count += figures->count;
	slot->live.enabled_ns += figures->enabled_ns;
	slot->live.missed_ns += figures->missed_ns;
	slot->live.fault = max(slot->live.fault, figures->fault);
	bank->flaws++;
}

static __always_inline void run(struct pmc_span *span, struct pmc_bank *bank, bool running)
{
	struct pmc_slot *slot;

	for (slot = span->slots; slot; slot = slot->next) {
		struct pmc_tally *tally = slot->tally;

		slot->live.count += running ? -pmc_count(tally) : pmc_count(tally);
		if (unlikely(tally->watcher))
			tally->watcher->run(bank, tally, running);
	}
	span->running = running;
}

/* The bank need only have been folded if the span is enabled. */
void pmc_gate(struct pmc_span *span, struct pmc_bank *bank, bool open)
{
	span->open = open;
	if (span->running == (open & span->enabled))
		return;
	pmc_settle(span, bank);
	if (span->running) {
		span->ran_ns += bank->now - span->since_ns;
		run(span, bank, false);
	} else {
		span->since_ns = bank->now;
		WRITE_ONCE(span->stale, true);
		run(span, bank, true);
	}
}

/* Stop the span and empty it. Its slots then hold all their figures themselves. */
static void unlink(struct pmc_span *span, struct pmc_bank *bank)
{
	struct pmc_slot *slot;

	span->enabled = false;
	pmc_gate(span, bank, span->open);
	for (slot = span->slots; slot; slot = slot->next)
		slot->live.enabled_ns += span->ran_ns;
	span->ran_ns = 0;
	span->slots = NULL;
	span->flawless_at = bank->flaws - 1;
}

static void publish(struct pmc_span *span, const struct pmc_bank *bank)
{
	struct pmc_slot *slot;

	pmc_settle(span, bank);
	for (slot = span->slots; slot; slot = slot->next)
		slot->seen = pmc_figures_now(slot, span, bank->now);
	WRITE_ONCE(span->stale, span->running);
}

/* CPUs that share an event cannot tell whose it was, so only a total over all of them is right. */
bool pmc_sees_all_of(const struct pmc_event *event, const struct cpumask *siblings)
{
	return event->set->reach == PMC_CPUS && !event->terms.watcher &&
	       cpumask_subset(siblings, &event->set->cpus);
}

static struct pmc_tally *find_tally(const struct pmc_event *event, const struct pmc_bank *bank)
{
	const struct cpumask *siblings;
	struct pmc_counter *counter;
	unsigned int cpu;

	/* A CPU whose counters cannot be used might be of any kind. */
	if (!bank->pmu)
		return &absent;
	if (event->terms.pmu && event->terms.pmu != bank->pmu)
		return event->set->reach == PMC_EACH_CPU ? &absent : NULL;
	counter = event->holds[bank->pmu->kind].counter;
	if (!counter)
		return &absent;
	siblings = pmc_counter_siblings(counter, bank);
	if (!siblings)
		return pmc_tally(counter, bank);
	if (!pmc_sees_all_of(event, siblings))
		return &absent;
	for_each_cpu(cpu, siblings)
		if (cpu < bank->cpu && per_cpu(pmc_banks, cpu).online)
			return NULL;
	return pmc_tally(counter, bank);
}

/* Give a stopped slot the tally that it needs now, or none. */
static struct pmc_slot *aim(const struct pmc_sync *sync, struct pmc_event *event,
			    const struct pmc_bank *bank)
{
	struct pmc_slot *slot = per_cpu_ptr(event->slots, bank->cpu);

	if (sync->zero && (!sync->only || sync->only == event)) {
		memset(&slot->live, 0, sizeof(slot->live));
		if (sync->preset && bank == pmc_next_bank(event->terms.pmu, NULL))
			slot->live.count = sync->preset;
	}
	slot->seen = slot->live;
	slot->event = event;
	slot->tally = event->priority == PMC_IDLE ? NULL : find_tally(event, bank);
	slot->next = NULL;
	return slot->tally ? slot : NULL;
}

static bool counts_alone(const struct pmc_set *set, const struct pmc_bank *bank)
{
	unsigned int cpu;

	if (set->reach == PMC_EACH_CPU || set->reach == PMC_ONE_GATE)
		return true;
	for_each_cpu(cpu, &set->cpus)
		if (cpu != bank->cpu && per_cpu(pmc_banks, cpu).online)
			return false;
	return true;
}

static noinline void relink(const struct pmc_sync *sync, struct pmc_span *span, struct pmc_bank *bank)
{
	bool local = counts_alone(sync->set, bank);
	struct pmc_slot **link = &span->slots;
	struct pmc_event *event;
	unsigned int rows = 0;

	unlink(span, bank);
	pmc_for_each_event(event, sync->set) {
		struct pmc_slot *slot = pmc_event_device(event) ? NULL : aim(sync, event, bank);

		local &= !!slot == (event->priority >= PMC_SHARED);
		if (slot) {
			*link = slot;
			link = &slot->next;
			rows++;
		}
	}
	span->local_rows = local ? rows : 0;
}

static void sync_cpu(const struct pmc_sync *sync, struct pmc_bank *bank)
{
	const struct pmc_set *set = sync->set;
	struct pmc_span *span = per_cpu_ptr(set->spans, bank->cpu);

	if (sync->relink)
		relink(sync, span, bank);
	span->enabled = set->started && bank->online && cpumask_test_cpu(bank->cpu, &set->cpus);
	if (span->enabled || span->running)
		pmc_gate(span, bank, span->open);
}

static void sync_this_cpu(void *argument)
{
	struct pmc_bank *bank = this_cpu_ptr(&pmc_banks);
	const struct pmc_sync *sync = argument;

	pmc_bank_enter(bank);
	pmc_fold(bank);
	if (sync->program && bank->pmu)
		pmc_program(bank);
	if (sync->set)
		sync_cpu(sync, bank);
	pmc_bank_leave(bank);
}

/* Reading a device can be slow, so only the first of a set's events on it does. */
static void fold_device(const struct pmc_event *event)
{
	const struct pmc_event *other;

	pmc_for_each_event(other, event->set) {
		if (other == event)
			pmc_fold(event->device);
		if (other->device == event->device && (other->priority || other->span.running))
			return;
	}
}

static void sync_devices(const struct pmc_sync *sync)
{
	struct pmc_event *event;

	pmc_for_each_event(event, sync->set)
		if (event->device && (event->priority || event->span.running))
			fold_device(event);
	pmc_for_each_event(event, sync->set) {
		if (!event->device)
			continue;
		unlink(&event->span, event->device);
		event->span.slots = aim(sync, event, event->device);
		event->span.enabled = sync->set->started && event->span.slots;
		/* Nobody keeps a gate on a device, so it counts for all who ask. */
		pmc_gate(&event->span, event->device, true);
	}
}

static bool has_devices(const struct pmc_set *set)
{
	const struct pmc_event *event;

	pmc_for_each_event(event, set)
		if (pmc_event_device(event))
			return true;
	return false;
}

/*
 * Make every bank follow the set. Afterwards no CPU looks at an idle event's
 * slot, so it may be freed.
 */
void pmc_sync(struct pmc_sync *sync)
{
	struct pmc_set *set = sync->set;
	bool devices = set && has_devices(set);
	unsigned int cpu;

	lockdep_assert_held(&pmucount_lock);
	if (set)
		raw_write_seqcount_begin(&set->syncing);
	/* Devices start first and stop last, so that the CPUs do not count the reading of them. */
	if (devices && set->started)
		sync_devices(sync);
	if (set && sync->relink)
		for_each_possible_cpu(cpu)
			if (!cpumask_test_cpu(cpu, &pmc_cpus))
				sync_cpu(sync, per_cpu_ptr(&pmc_banks, cpu));
	on_each_cpu_mask(&pmc_cpus, sync_this_cpu, sync, true);
	if (devices && !set->started)
		sync_devices(sync);
	if (set)
		raw_write_seqcount_end(&set->syncing);
}

static bool is_stale(int cpu, void *set)
{
	return READ_ONCE(per_cpu_ptr(((struct pmc_set *)set)->spans, cpu)->stale);
}

static void publish_this_cpu(void *set)
{
	struct pmc_bank *bank = this_cpu_ptr(&pmc_banks);

	pmc_bank_enter(bank);
	pmc_fold(bank);
	publish(this_cpu_ptr(((struct pmc_set *)set)->spans), bank);
	pmc_bank_leave(bank);
}

/* Bring every slot's ->seen up to date, in one round of calls to the CPUs where the set has run. */
void pmc_gather(struct pmc_set *set)
{
	struct pmc_event *event;

	lockdep_assert_held(&pmucount_lock);
	on_each_cpu_cond_mask(is_stale, publish_this_cpu, set, true, &pmc_cpus);
	pmc_for_each_event(event, set) {
		if (!pmc_event_device(event) || !event->span.running)
			continue;
		fold_device(event);
		publish(&event->span, event->device);
	}
}
