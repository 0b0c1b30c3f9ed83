// SPDX-License-Identifier: GPL-2.0
/* From figures to a total and the state that says how far to trust it. */
#include <linux/math64.h>

#include "group.h"

const char *pmucount_fault_text(enum pmucount_fault fault)
{
	static const char * const texts[] = {
		[PMUCOUNT_FAULT_LOST] = "the counter was taken away or dropped events",
		[PMUCOUNT_FAULT_LATE] = "a fold was late, so a wrap may be missing",
		[PMUCOUNT_FAULT_CLOBBERED] = "something else reset or rewrote the PMU",
		[PMUCOUNT_FAULT_ABSENT] = "a CPU lacks this event, or its device is gone",
		[PMUCOUNT_FAULT_DEAD] = "the counter never moves: firmware or a hypervisor holds it off",
	};

	return texts[fault];
}

/* count * times / by, to about 32 bits */
u64 pmucount_scale(u64 count, u64 times, u64 by)
{
	unsigned int shift = max(fls64(times | by), 32) - 32;

	return times == by ? count :
			     mul_u64_u32_div(count, times >> shift, max_t(u32, by >> shift, 1));
}

void pmucount_describe(struct pmucount_detail *detail, const struct pmucount_request *request,
		       const struct pmucount_figures *figures)
{
	detail->total = figures->count;
	detail->counted = figures->count;
	detail->enabled_ns = figures->enabled_ns;
	detail->counted_ns = figures->enabled_ns - figures->waited_ns;
	detail->key = request->key;

	if (figures->fault == PMUCOUNT_FAULT_DEAD) {
		detail->state = PMUCOUNT_DEAD;
		detail->total = 0;
	} else if (figures->fault || (figures->waited_ns && request->pinned)) {
		detail->state = PMUCOUNT_INCOMPLETE;
	} else if (!figures->waited_ns) {
		detail->state = request->stand_in ? PMUCOUNT_APPROXIMATE : PMUCOUNT_EXACT;
	} else if (!detail->counted_ns) {
		detail->state = PMUCOUNT_WAITING;
	} else {
		detail->state = PMUCOUNT_ESTIMATED;
		detail->total = pmucount_scale(figures->count, detail->enabled_ns,
					       detail->counted_ns);
	}
}

/* Add up what the slots have published. */
void pmucount_request_sum(struct pmucount_request *request, const struct pmucount_group *group)
{
	struct pmucount_view *view = request->views, *end = view + nr_cpu_ids + group->knows_devices;
	struct pmucount_figures all = view->seen;
	u64 scaled = 0, sampled_ns = 0;

	if (READ_ONCE(group->lost_task))
		all.fault = all.fault ?: PMUCOUNT_FAULT_LOST;
	request->elapsed_ns = all.enabled_ns;
	while (++view < end) {
		all.count += view->seen.count;
		all.enabled_ns += view->seen.enabled_ns;
		all.waited_ns += view->seen.waited_ns;
		all.fault = max(all.fault, view->seen.fault);
		request->elapsed_ns = max(request->elapsed_ns, view->seen.enabled_ns);
	}
	for (view = request->views; view < end; view++)
		view->elsewhere = all.count - view->seen.count;
	request->fault = all.fault ?: PMUCOUNT_FAULT_LOST;
	pmucount_describe(&request->sum, request, &all);
	if (request->sum.state != PMUCOUNT_ESTIMATED || all.enabled_ns == request->elapsed_ns)
		return;

	/* Clusters take their turns apart, so scale each CPU, then for those with no turn. */
	for (view = request->views; view < end; view++) {
		const struct pmucount_figures *seen = &view->seen;

		if (seen->enabled_ns != seen->waited_ns) {
			scaled += pmucount_scale(seen->count, seen->enabled_ns,
						 seen->enabled_ns - seen->waited_ns);
			sampled_ns += seen->enabled_ns;
		}
	}
	request->sum.total = pmucount_scale(scaled, all.enabled_ns, sampled_ns);
}
