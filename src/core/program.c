// SPDX-License-Identifier: GPL-2.0
/* Making a PMU's units count what has been placed. */
#include <linux/sched.h>

#include "channel.h"
#include "program.h"

struct pass {
	struct pmucount_source *source;
	bool last;	/* a tally that is off after this pass stays off */
};

/* A total would have an event once for each CPU that sees it, so only the first counts it. */
static bool left_to_another(const struct pmucount_channel *channel, const struct pmucount_unit *unit)
{
	const struct pmucount_pmu *pmu = &channel->source->pmu;
	unsigned int index = channel->want.counter, cpu;
	const struct cpumask *cpus;

	if (!pmu->shared_by || !pmucount_channel_placed(channel) || channel->source->device)
		return false;
	cpus = pmu->shared_by(pmu, index, channel->encoding.codes[index], unit->slot);
	for (cpu = 0; cpus && cpu < unit->slot; cpu++)
		if (cpumask_test_cpu(cpu, cpus) && per_cpu(pmucount_units, cpu).online)
			return true;
	return false;
}

/* Whether the unit owes the channel any counting. */
static bool concerns(const struct pmucount_channel *channel, const struct pmucount_unit *unit)
{
	return unit->online && !left_to_another(channel, unit);
}

static bool in_place(const struct pmucount_channel *channel, const struct pmucount_tally *tally)
{
	unsigned int from = tally->counter.index, to = channel->want.counter;

	/* perf picks the counter, so a move between event counters only changes a label. */
	if (channel->source->pmu.flags & PMUCOUNT_VIA_PERF && max(from, to) < PMUCOUNT_CYCLE_COUNTER)
		return tally->counter.code == channel->encoding.codes[to];
	return from == to;
}

static void configure(struct pmucount_tally *tally, const struct pmucount_channel *channel,
		      const struct pmucount_unit *unit)
{
	const struct pmucount_pmu *pmu = &channel->source->pmu;
	struct pmucount_counter *counter = &tally->counter;

	counter->index = channel->want.counter;
	counter->code = channel->encoding.codes[counter->index];
	counter->modes = channel->encoding.modes;
	counter->interrupt = unit->has_irq;
	if (channel->sampler)
		pmucount_sampler_attach(channel->sampler, unit, tally);
	tally->width = counter->index == PMUCOUNT_CYCLE_COUNTER &&
		       pmu->flags & PMUCOUNT_WIDE_CYCLE_COUNTER ? 64 : pmu->width;
}

static void set_waiting(struct pmucount_tally *tally, bool waiting, u64 now)
{
	if (tally->waiting != waiting)
		tally->waited_ns += waiting ? -now : now;
	tally->waiting = waiting;
}

static void set_lasting_fault(struct pmucount_unit *unit, struct pmucount_tally *tally,
			      enum pmucount_fault fault)
{
	tally->faults += tally->lasting;	/* for views that started while it held */
	tally->lasting = false;
	if (fault != PMUCOUNT_FAULT_NONE) {
		pmucount_unit_fault(unit, tally, fault);
		tally->lasting = true;
	}
}

/* Returns whether it is on a counter now. */
static noinline bool update_tally(struct pmucount_tally *tally, const struct pmucount_channel *channel,
				  struct pmucount_unit *unit, bool last, u64 now)
{
	const struct pmucount_source *source = unit->source;
	bool owed = concerns(channel, unit), is_due = owed && pmucount_channel_placed(channel);
	bool stays = is_due && in_place(channel, tally);
	bool on = source->pmu.ops->claim ? stays && tally->claimed : is_due;

	if (on && !(tally->on && stays)) {
		configure(tally, channel, unit);
		tally->fresh = true;
		set_lasting_fault(unit, tally, unit->dead & BIT(tally->counter.index) ?
				  PMUCOUNT_FAULT_DEAD : PMUCOUNT_FAULT_NONE);
	}
	/* A claim that fails while others take turns is only a missed turn. */
	if (!on && last && is_due && !source->turn_ns)
		set_lasting_fault(unit, tally, PMUCOUNT_FAULT_LOST);
	if (on || last || tally->on) {
		set_waiting(tally, !on && owed, now);
		if (!on)
			pmucount_unit_disturb(unit, tally);
	}
	if (tally->on && !on && tally->sampling)
		pmucount_sampler_stop(tally);
	tally->on = on;
	return on;
}

static void update_unit(struct pmucount_unit *unit, bool last)
{
	struct pmucount_counter *counters = NULL;
	struct pmucount_channel *channel;
	u64 now;

	pmucount_unit_enter(unit);
	now = pmucount_fold(unit);
	list_for_each_entry_reverse(channel, &unit->source->channels, node) {
		struct pmucount_tally *tally = &channel->tallies[unit->slot];

		/* Most of a long list is waiting, and goes on. */
		if (tally->waiting && unit->online && !pmucount_channel_placed(channel))
			continue;
		if (update_tally(tally, channel, unit, last, now)) {
			tally->counter.next = counters;
			counters = &tally->counter;
		}
	}
	pmucount_unit_set_counters(unit, counters);
	pmucount_unit_leave(unit);
}

static void update_this_cpu(void *argument)
{
	struct pmucount_unit *unit = this_cpu_ptr(&pmucount_units);
	const struct pass *pass = argument;

	if (unit->source == pass->source)
		update_unit(unit, pass->last);
}

static void update_units(struct pmucount_source *source, bool last)
{
	struct pass pass = { source, last };

	if (source->device)
		update_unit(source->device, last);
	else
		pmucount_on_cpus(NULL, update_this_cpu, &pass);
}

static void release_stale(struct pmucount_channel *channel)
{
	struct pmucount_source *source = channel->source;
	unsigned int slot;

	pmucount_for_each_slot_of(slot, source) {
		struct pmucount_tally *tally = &channel->tallies[slot];

		if (tally->claimed && !tally->on) {
			source->pmu.ops->release(&source->pmu, &tally->counter);
			tally->claimed = false;
		}
	}
}

static bool claim_due(struct pmucount_channel *channel)
{
	struct pmucount_source *source = channel->source;
	unsigned int slot;
	int err = 0;

	pmucount_for_each_slot_of(slot, source) {
		struct pmucount_unit *unit = pmucount_unit_of(source, slot);
		struct pmucount_tally *tally = &channel->tallies[slot];

		if (tally->claimed || !concerns(channel, unit))
			continue;
		configure(tally, channel, unit);
		err = source->pmu.ops->claim(&source->pmu, source->device ? -1 : slot,
					     &tally->counter);
		tally->claimed = !err;
		if (err)
			channel->error = err;
	}
	return !channel->error;
}

/* Returns whether every claim succeeded. */
bool pmucount_program(struct pmucount_source *source)
{
	struct pmucount_channel *channel;
	unsigned int choices;
	bool ok = true;

	if (source->pmu.ops->claim) {
		update_units(source, false);
		list_for_each_entry(channel, &source->channels, node)
			release_stale(channel);
		/* perf takes the first counter that fits, so events with one choice go first. */
		for (choices = 1; choices <= 2; choices++)
			list_for_each_entry(channel, &source->channels, node)
				if (min(hweight32(channel->encoding.allowed), 2U) == choices &&
				    pmucount_channel_placed(channel))
					ok &= claim_due(channel);
	}
	update_units(source, true);
	return ok;
}

/* Raise the software increment event on the calling CPU. */
int pmucount_increment(unsigned int times)
{
	struct pmucount_unit *unit;
	bool possible;

	do {
		local_irq_disable();
		unit = this_cpu_ptr(&pmucount_units);
		possible = unit->online && unit->source && unit->source->pmu.ops->increment;
		if (possible && times)
			unit->source->pmu.ops->increment(&unit->source->pmu, unit->counters);
		local_irq_enable();
		cond_resched();
	} while (possible && times-- > 1);

	return possible ? 0 : pmucount_refuse(-EOPNOTSUPP,
					      "software increments need ARM's direct drive");
}
