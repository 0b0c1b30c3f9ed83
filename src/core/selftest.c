// SPDX-License-Identifier: GPL-2.0
/* Counters and their interrupt are trusted only once they have been seen to work. */
#include <linux/delay.h>

#include "event.h"
#include "lock.h"
#include "unit.h"

#define COUNTING_US		50
#define EVENTS_TO_INTERRUPT	20000
#define INTERRUPT_WAITS		50	/* of a millisecond or more */

static void program(const struct pmucount_pmu *pmu, struct pmucount_counter *counter)
{
	if (pmu->ops->program)
		pmu->ops->program(pmu, counter);
}

static bool counter_moves(const struct pmucount_pmu *pmu, struct pmucount_counter *counter)
{
	u64 before;

	local_irq_disable();
	program(pmu, counter);
	pmu->ops->read(pmu, counter);
	before = counter->raw;
	udelay(COUNTING_US);
	pmu->ops->read(pmu, counter);
	program(pmu, NULL);
	local_irq_enable();
	return counter->raw != before || counter->lost;
}

static bool wait_for_interrupt(const struct pmucount_unit *unit, unsigned long before)
{
	int waits = INTERRUPT_WAITS;

	/* Spin first: cycles may stop in idle. */
	udelay(1000);
	while (READ_ONCE(unit->interrupts) == before && waits--)
		usleep_range(1000, 2000);
	return READ_ONCE(unit->interrupts) != before;
}

static bool interrupt_arrives(struct pmucount_unit *unit, struct pmucount_counter *counter)
{
	const struct pmucount_pmu *pmu = &unit->source->pmu;
	unsigned long before = unit->interrupts;
	bool arrived = false;

	if (unit->irq_open) {
		counter->interrupt = true;
		local_irq_disable();
		program(pmu, counter);
		pmu->ops->arm(pmu, counter, EVENTS_TO_INTERRUPT);
		local_irq_enable();
		arrived = wait_for_interrupt(unit, before);
		local_irq_disable();
		program(pmu, NULL);
		local_irq_enable();
	} else if (IS_ENABLED(CONFIG_PMUCOUNT_SAMPLING) && pmu->flags & PMUCOUNT_VIA_PERF &&
		   pmu->ops->arm) {
		/* This one repeats until it is released, so its period is longer. */
		counter->period = 10 * EVENTS_TO_INTERRUPT;
		if (!pmu->ops->claim(pmu, unit->slot, counter)) {
			arrived = wait_for_interrupt(unit, before);
			pmu->ops->release(pmu, counter);
		}
	}
	unit->interrupts = before;
	return arrived;
}

/*
 * Count cycles on one counter of each kind: firmware can hold the event counters
 * off while the cycle counter runs. Runs on the unit's CPU, before it is online.
 */
void pmucount_unit_test(struct pmucount_unit *unit)
{
	static const u32 kinds[] = { ~(u32)BIT(PMUCOUNT_CYCLE_COUNTER), BIT(PMUCOUNT_CYCLE_COUNTER) };
	const struct pmucount_pmu *pmu = &unit->source->pmu;
	struct pmucount_match match;
	struct pmucount_spec cycles;
	bool tried_irq = false;
	unsigned int i;

	if (pmucount_parse_event(&cycles, "cycles") || pmucount_match_event(&match, &cycles, pmu))
		return;
	for (i = 0; i < ARRAY_SIZE(kinds); i++) {
		struct pmucount_counter counter = { .modes = PMUCOUNT_ALL_MODES };

		if (!(match.encoding.allowed & kinds[i]))
			continue;
		counter.index = __ffs(match.encoding.allowed & kinds[i]);
		counter.code = match.encoding.codes[counter.index];
		if (pmu->ops->claim && pmu->ops->claim(pmu, unit->slot, &counter))
			continue;
		if (!counter_moves(pmu, &counter))
			unit->dead |= kinds[i];
		if (pmu->ops->release)
			pmu->ops->release(pmu, &counter);
		if (!(unit->dead & kinds[i]) && !tried_irq) {
			unit->has_irq = interrupt_arrives(unit, &counter);
			tried_irq = true;
		}
		unit->tested = true;
	}
}
