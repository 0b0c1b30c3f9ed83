// SPDX-License-Identifier: GPL-2.0
/* Placement: a bipartite matching of events to counters. It touches no state. */
#include <linux/bitops.h>
#include <pmucount/backend.h>

#include "compat.h"
#include "place.h"

struct seating {
	u32 taken;
	u32 tried;	/* these lead to no vacant counter, until somebody is seated */
	struct pmucount_want *holder[PMUCOUNT_COUNTER_BITS];	/* of those taken */
};

/* Seat @want, moving others along one augmenting path if need be. */
static bool seat(struct seating *seating, struct pmucount_want *want)
{
	u32 vacant = want->allowed & ~seating->taken;
	unsigned int counter;

	if (vacant) {
		/* The cycle counter first: nothing else can use it. */
		counter = vacant & BIT(PMUCOUNT_CYCLE_COUNTER) ? PMUCOUNT_CYCLE_COUNTER :
								 __ffs(vacant);
		seating->taken |= BIT(counter);
		seating->tried = 0;
	} else {
		do {
			u32 untried = want->allowed & ~seating->tried;

			if (!untried)
				return false;
			counter = __ffs(untried);
			seating->tried |= BIT(counter);
		} while (!seat(seating, seating->holder[counter]));
	}
	seating->holder[counter] = want;
	return true;
}

/**
 * pmucount_place() - give counters to as many events as possible
 * @wants: in order of priority: one goes without only if it cannot be placed
 *	together with the placed ones before it. The list is consumed
 * @shared_filter: place only those that have the first one's filter
 */
void pmucount_place(struct pmucount_want *wants, bool shared_filter)
{
	struct pmucount_want *want, *winners = NULL, **link = &winners;
	struct seating seating __uninitialized;
	u32 taken;

	seating.taken = 0;
	seating.tried = 0;
	for (want = wants; want; want = want->next) {
		if (want->allowed & ~seating.tried && (!shared_filter || want->modes == wants->modes) &&
		    seat(&seating, want)) {
			*link = want;
			link = &want->next;
		} else {
			want->counter = PMUCOUNT_NO_COUNTER;
		}
	}
	*link = NULL;

	/* A move misses a few events, so seat the winners again, each where it was. */
	seating.taken = 0;
	seating.tried = 0;
	for (want = winners; want; want = want->next) {
		if (want->counter != PMUCOUNT_NO_COUNTER) {
			seating.holder[want->counter] = want;
			seating.taken |= BIT(want->counter);
		}
	}
	for (want = winners; want; want = want->next)
		if (want->counter == PMUCOUNT_NO_COUNTER)
			seat(&seating, want);
	for (taken = seating.taken; taken; taken &= taken - 1)
		seating.holder[__ffs(taken)]->counter = __ffs(taken);
}
