// SPDX-License-Identifier: GPL-2.0
/* A group's part on each CPU: starting and stopping its views, and collecting their figures. */
#include "task.h"

typedef void (*share_step)(struct pmucount_share *share, const struct pmucount_unit *unit, u64 now);

/* What a view looks at on a CPU that cannot count its event. */
static struct pmucount_tally absent_tally = {
	.disturbed = true,
	.fault = PMUCOUNT_FAULT_ABSENT,
	.lasting = true,
};

static __always_inline u64 time_waited(const struct pmucount_tally *tally, u64 now)
{
	return tally->waited_ns + (tally->waiting ? now : 0);
}

/* @figures are the running view's as of its start. Add what it has counted since. */
static void bring_up_to_date(struct pmucount_figures *figures, const struct pmucount_view *view,
			     u64 now)
{
	const struct pmucount_tally *tally = view->tally;

	figures->count = pmucount_view_count(view);
	if (!tally->disturbed)
		return;
	figures->waited_ns += time_waited(tally, now) - view->waited_mark;
	if (tally->lasting || tally->faults != view->faults_mark)
		figures->fault = max_t(u8, figures->fault, tally->fault);
}

/* Returns whether the view is, and has been, counting without trouble. */
static noinline bool mark_disturbance(struct pmucount_view *view, u64 now)
{
	const struct pmucount_tally *tally = view->tally;

	view->waited_mark = time_waited(tally, now);
	view->faults_mark = tally->faults;
	return tally->on && !(tally->lasting || view->live.waited_ns || view->live.fault);
}

/*
 * Credit running views with what their tallies have gained, and stop them.
 * Here and below, @unit has just been folded, and is NULL for the devices' slot.
 */
static __always_inline void stop_views(struct pmucount_share *share,
				       const struct pmucount_unit *unit, u64 now)
{
	struct pmucount_view *view;

	if (!share->running)
		return;
	if (likely(share->calm_epoch && share->calm_epoch == unit->epoch)) {
		for (view = share->views; view; view = view->next)
			view->live.count = view->calm.total + view->tally->last;
	} else {
		for (view = share->views; view; view = view->next)
			bring_up_to_date(&view->live, view, now);
	}
	share->running = false;
	share->calm_epoch = 0;
	share->ran_ns += now - share->started_ns;
}

static __always_inline void start_views(struct pmucount_share *share,
					const struct pmucount_unit *unit, u64 now)
{
	bool calm = share->simple;
	struct pmucount_view *view;

	if (!share->stale) {
		WRITE_ONCE(share->stale, true);
		atomic_inc(&share->group->obstacles);
	}
	share->running = true;
	share->started_ns = now;
	for (view = share->views; view; view = view->next) {
		const struct pmucount_tally *tally = view->tally;
		u64 calm_total = view->live.count - tally->last;

		view->calm.total = calm_total;
		view->offset = calm_total - tally->base;
		if (unlikely(tally->disturbed))
			calm &= mark_disturbance(view, now);
	}
	if (calm)
		share->calm_epoch = unit->epoch;
}

/* Bring the figures up to date, and run or not as ->enabled and ->present now say. */
void pmucount_share_follow(struct pmucount_share *share, const struct pmucount_unit *unit, u64 now)
{
	stop_views(share, unit, now);
	/* No task is ever present on a device, so it counts for them all. */
	if (share->enabled && (share->present || !share->group->for_tasks || !unit))
		start_views(share, unit, now);
}

static unsigned int slot_of(const struct pmucount_share *share)
{
	return share - share->group->shares;
}

static void switch_share(struct pmucount_share *share, const struct pmucount_unit *unit, u64 now)
{
	const struct pmucount_group *group = share->group;

	share->enabled = group->started &&
			 (unit ? unit->online && cpumask_test_cpu(unit->slot, &group->cpus) :
				 group->has_devices);
	pmucount_share_follow(share, unit, now);
}

static void publish_share(struct pmucount_share *share, const struct pmucount_unit *unit, u64 now)
{
	struct pmucount_view *view;
	u64 ran_ns;

	/* After a mere wrap, starting again brings the calm back. */
	if (share->calm_epoch && share->calm_epoch != unit->epoch)
		pmucount_share_follow(share, unit, now);
	ran_ns = share->ran_ns + (share->running ? now - share->started_ns : 0);
	for (view = share->views; view; view = view->next) {
		view->seen = view->live;
		view->seen.enabled_ns += ran_ns;
		if (share->running)
			bring_up_to_date(&view->seen, view, now);
	}
	if (share->stale && !share->running) {
		WRITE_ONCE(share->stale, false);
		atomic_dec(&share->group->obstacles);
	}
}

/* NULL if the request is for another PMU than this slot's. */
static struct pmucount_tally *find_tally(const struct pmucount_request *request,
					 const struct pmucount_unit *unit, unsigned int slot)
{
	const struct pmucount_source *source = unit ? unit->source : request->source;
	struct pmucount_channel *channel;

	if (request->orphaned)
		return unit ? NULL : &absent_tally;
	if (unit ? request->source && request->source != source : !source || !source->device)
		return NULL;
	channel = source ? request->channels[source->kind] : NULL;
	return channel ? &channel->tallies[slot] : &absent_tally;
}

static void restart_view(struct pmucount_view *view, const struct pmucount_restart *restart,
			 unsigned int slot)
{
	view->live.count = slot == restart->slot ? restart->preset : 0;
	view->live.enabled_ns = 0;
	view->live.waited_ns = 0;
	view->live.fault = PMUCOUNT_FAULT_NONE;
}

/* Give a stopped view the tally that it needs now, or none. */
static void aim_view(struct pmucount_view *view, const struct pmucount_request *request,
		     struct pmucount_share *share, const struct pmucount_unit *unit)
{
	const struct pmucount_restart *restart = share->group->restart;
	unsigned int slot = slot_of(share);

	if (view->tally)
		view->live.enabled_ns += share->ran_ns;
	if (restart && (!restart->only || restart->only == request))
		restart_view(view, restart, slot);
	view->tally = NULL;
	if (pmucount_request_counts(request)) {
		view->tally = find_tally(request, unit, slot);
		share->simple &= !!view->tally;
	}
	if (!view->tally) {
		view->seen = view->live;
		return;
	}
	view->waited_mark = 0;
	view->faults_mark = 0;
	view->calm.state = request->stand_in ? PMUCOUNT_APPROXIMATE : PMUCOUNT_EXACT;
	view->calm.key = request->key;
}

static void rebuild_share(struct pmucount_share *share, const struct pmucount_unit *unit, u64 now)
{
	const struct pmucount_restart *restart = share->group->restart;
	struct pmucount_view **link = &share->views;
	unsigned int slot = slot_of(share);
	struct pmucount_request *request;

	/* Figures that are all about to be zeroed need not be brought up to date. */
	if (restart && !restart->only)
		share->running = false;
	share->enabled = false;
	pmucount_share_follow(share, unit, now);
	share->calm_epoch = 0;
	share->nr_views = 0;
	share->simple = unit;
	pmucount_for_each_request(request, share->group) {
		struct pmucount_view *view = &request->views[slot];

		aim_view(view, request, share, unit);
		if (view->tally) {
			*link = view;
			link = &view->next;
			share->nr_views++;
		}
	}
	*link = NULL;
	share->ran_ns = 0;
	share->simple &= share->nr_views > 0;
	switch_share(share, unit, now);
	/* One that runs is stale, so the next gather will. */
	if (!share->running)
		publish_share(share, unit, now);
}

struct round {
	struct pmucount_group *group;
	share_step step;
};

static void step_this_cpu(void *argument)
{
	struct pmucount_unit *unit = this_cpu_ptr(&pmucount_units);
	const struct round *round = argument;

	pmucount_unit_enter(unit);
	round->step(&round->group->shares[unit->slot], unit, pmucount_fold(unit));
	pmucount_unit_leave(unit);
}

static void step_devices(struct pmucount_group *group, share_step step)
{
	struct pmucount_request *request;
	u64 start = pmucount_now();

	/* Reading a device can be slow, so read each once. */
	pmucount_for_each_request(request, group) {
		struct pmucount_unit *device = pmucount_request_device(request);

		if (device && request->bound_rank != PMUCOUNT_OFF && device->folded_ns <= start)
			pmucount_fold(device);
	}
	step(&group->shares[PMUCOUNT_DEVICE_SLOT], NULL, pmucount_now());
}

static bool is_stale(int cpu, void *argument)
{
	const struct round *round = argument;

	return READ_ONCE(round->group->shares[cpu].stale);
}

static __always_inline void step_cpus(struct pmucount_group *group, share_step step,
				      smp_cond_func_t wanted)
{
	struct round round = { group, step };

	pmucount_on_cpus(wanted, step_this_cpu, &round);
}

static void block_fast_path(struct pmucount_group *group)
{
	if (group->plain)
		atomic_inc(&group->obstacles);
	group->plain = false;
}

static void sum_up(struct pmucount_group *group)
{
	struct pmucount_request *request;
	bool plain = !group->has_devices;

	pmucount_for_each_request(request, group) {
		if (request->rank == PMUCOUNT_OFF)
			continue;
		pmucount_request_sum(request, group);
		plain &= request->rank >= PMUCOUNT_SHARED && request->bound_rank == request->rank &&
			 request->sum.state <= PMUCOUNT_APPROXIMATE;
	}
	group->plain = plain;
	/* Pairs with the acquire in pmucount_share_knows_all(). */
	if (plain)
		atomic_dec_return_release(&group->obstacles);
	/* Its thread came here because the page was of no use; now it may be. */
	if (plain && group->page)
		pmucount_tasks_recheck(NULL);
}

/*
 * Make every slot follow the group's requests. Afterwards no CPU is using a
 * request or a channel that the group has let go of. The next read gathers.
 */
void pmucount_shares_rebuild(struct pmucount_group *group)
{
	struct pmucount_request *request;
	unsigned int cpu;

	block_fast_path(group);
	group->has_devices = false;
	if (group->knows_devices) {
		pmucount_for_each_request(request, group)
			group->has_devices |= pmucount_request_counts(request) &&
					      (request->orphaned || pmucount_request_device(request));
		step_devices(group, rebuild_share);
	}
	pmucount_for_each_cpu(cpu)
		if (!cpumask_test_cpu(cpu, &pmucount_cpus))
			rebuild_share(&group->shares[cpu], per_cpu_ptr(&pmucount_units, cpu), 0);
	step_cpus(group, rebuild_share, NULL);
}

/* Set the total of one request, or with NULL of all. A preset goes to its PMU's first slot. */
void pmucount_group_restart(struct pmucount_group *group, const struct pmucount_request *only,
			    u64 preset)
{
	struct pmucount_restart restart = {
		only, preset ? pmucount_source_next_slot(only->source, -1) : 0, preset
	};

	group->restart = &restart;
	pmucount_shares_rebuild(group);
	group->restart = NULL;
}

/* Make every slot follow the group's switch. */
void pmucount_shares_switch(struct pmucount_group *group)
{
	if (group->has_devices && group->started)
		step_devices(group, switch_share);
	step_cpus(group, switch_share, NULL);
	if (group->has_devices && !group->started)
		step_devices(group, switch_share);
}

/* Bring every request's ->sum up to date, in one round of cross-calls. */
void pmucount_group_gather(struct pmucount_group *group)
{
	block_fast_path(group);
	step_cpus(group, publish_share, is_stale);
	if (group->shares[PMUCOUNT_DEVICE_SLOT].stale)
		step_devices(group, publish_share);
	sum_up(group);
}
