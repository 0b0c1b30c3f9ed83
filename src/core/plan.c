// SPDX-License-Identifier: GPL-2.0
/* Deciding which counters have seats. No register is touched here, so refusing changes nothing. */
#include "set.h"

/* The only owner whose sets may count on the CPUs, or NULL. */
static const void *sole_owner;

static enum pmc_priority priority_now(const struct pmc_hold *hold, const struct pmc_set *trial)
{
	const struct pmc_event *event = hold->event;

	if (!event->set->started && event->set != trial)
		return PMC_IDLE;
	if (event->priority == PMC_SHARED && hold->pmu->hw.flags & PMUCOUNT_NO_TURNS)
		return PMC_PINNED;
	return event->priority;
}

static bool is_newcomer(const struct pmc_hold *hold)
{
	return hold->wanted > hold->granted && hold->wanted >= PMC_SHARED;
}

/* By priority; at each, newcomers go behind the others, so that they displace none. */
static void sort_queue(struct pmc_pmu *pmu, const struct pmc_set *trial)
{
	struct list_head ranks[2 * (PMC_PINNED + 1)];
	struct pmc_hold *hold, *next;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(ranks); i++)
		INIT_LIST_HEAD(&ranks[i]);
	list_for_each_entry_safe(hold, next, &pmu->queue, node) {
		hold->wanted = priority_now(hold, trial);
		list_move_tail(&hold->node, &ranks[2 * hold->wanted + !is_newcomer(hold)]);
	}
	for (i = 0; i < ARRAY_SIZE(ranks); i++)
		list_splice(&ranks[i], &pmu->queue);
}

static void rank_counters(struct pmc_pmu *pmu)
{
	const u32 cycle_counter = BIT(PMUCOUNT_CYCLE_COUNTER);
	struct pmc_counter *counter;
	unsigned int rank = 0;
	struct pmc_hold *hold;

	pmc_for_each_counter(counter, pmu) {
		counter->first = NULL;
		counter->seat.to = PMUCOUNT_NO_COUNTER;
	}
	pmc_for_each_hold(hold, pmu) {
		counter = hold->counter;
		if (counter->first || hold->wanted == PMC_IDLE)
			continue;
		counter->first = hold;
		counter->rank = rank++;
		counter->seat.allowed = counter->encoding.allowed;
		/* Through perf, a move on or off the cycle counter leaves a gap. */
		if (pmu->hw.flags & PMUCOUNT_VIA_PERF && hold->granted == PMC_PINNED &&
		    counter->seat.from != PMUCOUNT_NO_COUNTER)
			counter->seat.allowed &= counter->seat.from == PMUCOUNT_CYCLE_COUNTER ?
						 cycle_counter : ~cycle_counter;
	}
}

/* Seat the hold and the rest of its group, which follows it in the queue: all, or none. */
static bool seat_group(struct pmc_seating *seating, struct pmc_hold *hold)
{
	u32 group = hold->event->group;
	struct pmc_pmu *pmu = hold->pmu;
	struct pmc_seating trial;

	if (!group)
		return pmc_seating_add(seating, &hold->counter->seat);
	trial = *seating;
	list_for_each_entry_from(hold, &pmu->queue, node) {
		if (hold->event->group != group)
			break;
		if (!pmc_seating_add(&trial, &hold->counter->seat))
			return false;
	}
	*seating = trial;
	return true;
}

static noinline bool fits_alone(struct pmc_hold *hold)
{
	struct pmc_seating seating = {};

	return seat_group(&seating, hold);
}

int pmc_no_register(const struct pmc_hold *hold)
{
	return pmucount_refuse(-EBUSY, "%s has no counter free for %s; free one", hold->pmu->hw.name,
			       hold->event->spec.text);
}

static bool is_shut_out(const struct pmc_hold *hold)
{
	return IS_ENABLED(CONFIG_PMUCOUNT_TASK) && sole_owner && !hold->pmu->device &&
	       hold->event->set->owner != sole_owner;
}

/* Where all registers have one filter, it is that of the first in the queue. */
static bool has_other_filter(const struct pmc_hold *hold, const struct pmc_hold *first)
{
	return hold->pmu->hw.flags & PMUCOUNT_SHARED_FILTER &&
	       hold->counter->encoding.modes != first->counter->encoding.modes;
}

static int check_conflicts(const struct pmc_pmu *pmu)
{
	const struct pmc_hold *hold, *first = NULL;

	pmc_for_each_hold(hold, pmu) {
		if (hold->wanted < PMC_SHARED)
			break;
		/* An ordinary user's event stands in nobody's way. It takes turns, or waits. */
		if (hold->event->terms.restricted && !is_newcomer(hold))
			continue;
		first = first ?: hold;
		if (is_newcomer(hold) && is_shut_out(hold))
			return pmucount_refuse(-EBUSY, "a task with user access has %s to itself",
					       pmu->hw.name);
		if (!has_other_filter(hold, first) || !(is_newcomer(hold) || is_newcomer(first)))
			continue;
		if (!is_newcomer(hold))
			swap(hold, first);
		return pmucount_refuse(-EBUSY, "%s conflicts with %s: %s has one filter for all counters",
				       hold->event->spec.text, first->event->spec.text, pmu->hw.name);
	}
	return 0;
}

/**
 * pmc_plan() - work out every priority afresh, and set each counter's seat.to
 * @pmu: the PMU
 * @trial: a stopped set to treat as started, or NULL
 * @may_refuse: fail if an event that asks for more than it had cannot have it
 *
 * Return: 0 or an errno.
 */
int pmc_plan(struct pmc_pmu *pmu, const struct pmc_set *trial, bool may_refuse)
{
	struct pmc_seating seating = {};
	struct pmc_hold *hold;
	u32 group = 0;
	int err;

	lockdep_assert_held(&pmucount_lock);
	sort_queue(pmu, trial);
	rank_counters(pmu);
	err = may_refuse ? check_conflicts(pmu) : 0;
	if (err)
		return err;

	pmc_for_each_hold(hold, pmu) {
		if (hold->wanted == PMC_IDLE)
			break;
		if (pmu->hw.flags & PMUCOUNT_FIXED_EVENTS) {
			hold->counter->seat.to = 0;
			continue;
		}
		if ((group && hold->event->group == group) || is_shut_out(hold) ||
		    has_other_filter(hold, list_first_entry(&pmu->queue, struct pmc_hold, node)))
			continue;
		group = hold->event->group;
		if (seat_group(&seating, hold) || !may_refuse || !is_newcomer(hold))
			continue;
		if (hold->wanted == PMC_PINNED)
			return pmc_no_register(hold);
		if (!fits_alone(hold))
			return pmucount_refuse(-EINVAL, "%s cannot count the group of %s all at once",
					       pmu->hw.name, hold->event->spec.text);
	}
	pmc_seating_settle(&seating);
	return 0;
}

#ifdef CONFIG_PMUCOUNT_TASK
/* Keep all other owners' sets off the CPUs' registers. Only ordinary users' may be counting. */
int pmc_reserve(const void *owner)
{
	const struct pmc_hold *hold;
	struct pmc_pmu *pmu;

	lockdep_assert_held(&pmucount_lock);
	pmc_for_each_pmu(pmu) {
		bool taken = sole_owner && sole_owner != owner;

		pmc_for_each_hold(hold, pmu)
			taken |= hold->event->set->owner != owner && priority_now(hold, NULL) &&
				 !hold->event->terms.restricted;
		if (taken && !pmu->device)
			return pmucount_refuse(-EBUSY,
					       "user access needs %s to itself; stop all other counting",
					       pmu->hw.name);
	}
	sole_owner = owner;
	return 0;
}

void pmc_unreserve(const void *owner)
{
	if (sole_owner == owner)
		sole_owner = NULL;
}
#endif
