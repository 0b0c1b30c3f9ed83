// SPDX-License-Identifier: GPL-2.0
/*
 * Groups of requests. An owner edits its requests' ranks and flags, and commits;
 * if that is refused, it edits them back and commits again.
 */
#include <linux/mm.h>
#include <linux/slab.h>

#include "group.h"

/* What is stopped keeps its counters this long, so that stopping and starting are cheap. */
#define LINGER_JIFFIES	(HZ / 10)

static LIST_HEAD(groups);
static LIST_HEAD(lingering);

struct pmucount_group *pmucount_group_create(void)
{
	struct pmucount_group *group;
	unsigned int slot;

	lockdep_assert_held(&pmucount_lock);
	group = kvzalloc(struct_size(group, shares, PMUCOUNT_SLOTS), GFP_KERNEL);
	if (!group)
		return NULL;
	atomic_set(&group->obstacles, 1);
	INIT_LIST_HEAD(&group->lingering);
	INIT_LIST_HEAD(&group->requests);
	cpumask_copy(&group->cpus, cpu_possible_mask);
	for (slot = 0; slot < PMUCOUNT_SLOTS; slot++)
		group->shares[slot].group = group;
	list_add_tail(&group->node, &groups);
	return group;
}

void pmucount_group_insert(struct pmucount_group *group, struct pmucount_request *request)
{
	struct pmucount_request *before;

	list_for_each_entry_reverse(before, &group->requests, node)
		if (before->key <= request->key)
			break;
	list_add(&request->node, &before->node);
	group->knows_devices |= !!pmucount_request_device(request);
}

/* Give bound requests their new ranks, and free the dropped ones. Returns whether it rebuilt. */
static bool rerank(struct pmucount_group *group)
{
	struct pmucount_request *request, *next;
	bool let_go = false;

	pmucount_for_each_request(request, group) {
		if (request->dropped)
			request->rank = PMUCOUNT_OFF;
		/* A read of "value" may be looking at it, even if it has no channels. */
		let_go |= request->dropped && request->key;
		if (request->bound_rank == PMUCOUNT_OFF)
			continue;
		pmucount_request_rank(request, group->holding ? request->rank : PMUCOUNT_OFF);
		let_go |= request->bound_rank == PMUCOUNT_OFF;
	}
	if (let_go)
		pmucount_shares_rebuild(group);

	group->nr_rows = 0;
	list_for_each_entry_safe(request, next, &group->requests, node) {
		group->nr_rows += request->rank >= PMUCOUNT_SHARED;
		if (request->dropped) {
			list_del(&request->node);
			kvfree(request);
		}
	}
	return let_go;
}

/* Give up the counters that stopped groups and requests still hold. An update must follow. */
static void end_lingering(const struct pmucount_group *except)
{
	struct pmucount_group *group, *next;

	list_for_each_entry_safe(group, next, &lingering, lingering) {
		if (group == except)
			continue;
		list_del_init(&group->lingering);
		if (!group->started && !group->user_access) {
			group->holding = false;
			group->ready = false;
		}
		rerank(group);
	}
}

static void rest_work(struct work_struct *work)
{
	mutex_lock(&pmucount_lock);
	end_lingering(NULL);
	pmucount_channels_update();
	mutex_unlock(&pmucount_lock);
}

static DECLARE_DELAYED_WORK(rest, rest_work);

static void linger(struct pmucount_group *group)
{
	if (!list_empty(&group->lingering))
		return;
	list_add(&group->lingering, &lingering);
	schedule_delayed_work(&rest, LINGER_JIFFIES);
}

static int too_many_events(void)
{
	return pmucount_refuse(-E2BIG, "at most %d events can be counted together",
			       PMUCOUNT_MAX_EVENTS);
}

static int bind_joiners(struct pmucount_group *group)
{
	struct pmucount_request *request;
	unsigned int fallback = 0;
	int err = 0;

	/* The rows must also fit if the pending requests are taken back. */
	pmucount_for_each_request(request, group)
		fallback += !request->pending && request->rank != PMUCOUNT_OFF &&
			    !(request->key && request->rank == PMUCOUNT_STANDBY);
	if (max(group->nr_rows, fallback) > PMUCOUNT_MAX_EVENTS)
		return too_many_events();
	end_lingering(group);

	pmucount_for_each_request(request, group) {
		if (request->joining && !err) {
			pmucount_request_rank(request, request->rank);
			err = pmucount_request_bind(request, group);
		}
	}
	if (!err)
		pmucount_channels_update();
	pmucount_for_each_request(request, group)
		if (request->joining && !err)
			err = pmucount_request_check(request);
	pmucount_for_each_request(request, group)
		if (request->joining && err)
			pmucount_request_rank(request, PMUCOUNT_OFF);
	return err;
}

/**
 * pmucount_group_commit() - act on the requests' ranks and flags
 * @group: their group. A stopped one gets its counters too, to see that it can
 *
 * Return: 0, or an errno if a request that had no channels cannot have them.
 * Then none of those has started, but all that was given up is gone.
 */
int pmucount_group_commit(struct pmucount_group *group)
{
	struct pmucount_request *request;
	bool joiners = false, rebuilt;
	int err = 0;

	lockdep_assert_held(&pmucount_lock);
	group->holding = true;
	group->edition++;
	rebuilt = rerank(group);
	pmucount_for_each_request(request, group) {
		request->joining = request->bound_rank == PMUCOUNT_OFF &&
				   request->rank >= PMUCOUNT_SHARED;
		joiners |= request->joining;
	}
	if (joiners)
		err = bind_joiners(group);
	group->ready = !err;
	pmucount_channels_update();
	if (joiners || !rebuilt)
		pmucount_shares_rebuild(group);
	if (!group->started)
		linger(group);
	return err;
}

/**
 * pmucount_group_add_list() - add events and commit
 * @group: the group
 * @list: events with blanks, commas or line ends between them; it is cut up
 * @rank: the rank for them
 * @sampling: how they sample, or NULL. Each gets its row's number for a key
 *
 * They are left ->pending. Whatever the result, pmucount_group_conclude() must follow.
 *
 * Return: 0 or an errno.
 */
int pmucount_group_add_list(struct pmucount_group *group, char *list, enum pmucount_rank rank,
			    const struct pmucount_sampling_plan *sampling)
{
	struct pmucount_request *request;
	unsigned int count = 0;
	char *text;

	while ((text = pmucount_next_event(&list))) {
		if (++count > PMUCOUNT_MAX_EVENTS)
			return too_many_events();
		request = pmucount_request_create(text, NULL, PMUCOUNT_NO_COUNTER);
		if (IS_ERR(request))
			return PTR_ERR(request);
		request->rank = rank;
		request->pending = true;
		if (sampling) {
			request->sampling = *sampling;
			request->sampling.key = group->nr_rows + count - 1;
		}
		pmucount_group_insert(group, request);
	}
	return pmucount_group_commit(group);
}

/* Keep the pending requests and drop those on standby, or the other way round. */
void pmucount_group_conclude(struct pmucount_group *group, bool keep)
{
	struct pmucount_request *request;
	bool changed = false;

	pmucount_for_each_request(request, group) {
		bool standby = request->rank == PMUCOUNT_STANDBY;

		request->dropped = keep ? standby : request->pending;
		request->pending = false;
		if (standby)
			request->rank = PMUCOUNT_SHARED;
		changed |= standby || request->dropped;
	}
	if (!changed || !pmucount_group_commit(group) || !group->started)
		return;
	/* What came back cannot have its counters. With no channel, it shows as incomplete. */
	pmucount_for_each_request(request, group)
		if (request->joining)
			pmucount_request_rank(request, request->rank);
	pmucount_shares_rebuild(group);
}

/* Where user mode could write to the registers too, nobody else may count. */
static int reserve_writable_sources(struct pmucount_group *group)
{
	struct pmucount_source *source;

	pmucount_for_each_source(source) {
		if (!(source->pmu.flags & PMUCOUNT_GRANT_WRITES) || source->owner == group)
			continue;
		if (source->owner || !list_empty(&source->channels))
			return pmucount_refuse(-EBUSY,
					       "user access needs %s to itself; stop all other counting",
					       source->pmu.name);
		source->owner = group;
	}
	return 0;
}

int pmucount_group_take_user_access(struct pmucount_group *group)
{
	int err;

	end_lingering(NULL);
	pmucount_channels_update();
	err = reserve_writable_sources(group);
	group->user_access = !err;
	return err;
}

void pmucount_group_drop_user_access(struct pmucount_group *group)
{
	struct pmucount_source *source;

	group->user_access = false;
	pmucount_for_each_source(source)
		if (source->owner == group)
			source->owner = NULL;
}

void pmucount_group_destroy(struct pmucount_group *group)
{
	struct pmucount_request *request;

	pmucount_for_each_request(request, group)
		request->dropped = true;
	rerank(group);
	pmucount_channels_update();
	pmucount_group_drop_user_access(group);
	list_del(&group->lingering);
	list_del(&group->node);
	kvfree(group);
}

int pmucount_group_switch(struct pmucount_group *group, bool on)
{
	if (on && !group->ready) {
		int err = pmucount_group_commit(group);

		if (err)
			return err;
	}
	group->started = on;
	pmucount_shares_switch(group);
	if (!on)
		linger(group);
	return 0;
}

/* Switch one request between PMUCOUNT_PINNED and off. If it cannot start, it is off. */
int pmucount_group_pin(struct pmucount_group *group, struct pmucount_request *request, bool on)
{
	int err;

	request->rank = on ? PMUCOUNT_PINNED : PMUCOUNT_OFF;
	/* A sampler would go on sampling, and a device's counters cost while they run. */
	if (request->bound_rank == PMUCOUNT_PINNED && !request->sampling.stream &&
	    !pmucount_request_device(request)) {
		group->nr_rows += on ? 1 : -1;
		group->edition++;
		pmucount_shares_rebuild(group);
		linger(group);
		return 0;
	}
	err = pmucount_group_commit(group);
	if (err) {
		request->rank = PMUCOUNT_OFF;
		pmucount_group_commit(group);
	}
	return err;
}

/* A CPU has come, perhaps of a new kind, or is about to go. */
void pmucount_groups_follow_cpu(void)
{
	struct pmucount_request *request;
	struct pmucount_group *group;

	list_for_each_entry(group, &groups, node)
		if (group->user_access)
			reserve_writable_sources(group);
	/* There is nobody to refuse; where this fails, the total becomes incomplete. */
	list_for_each_entry(group, &groups, node)
		pmucount_for_each_request(request, group)
			if (request->bound_rank != PMUCOUNT_OFF)
				pmucount_request_bind(request, group);
	pmucount_channels_update();
	list_for_each_entry(group, &groups, node)
		pmucount_shares_rebuild(group);
}

/* Requests for a source that goes away keep their rows and totals. */
void pmucount_groups_forget(struct pmucount_source *source)
{
	struct pmucount_request *request;
	struct pmucount_group *group;

	if (source->device)
		pmucount_fold(source->device);
	list_for_each_entry(group, &groups, node) {
		pmucount_for_each_request(request, group) {
			struct pmucount_channel **channel = &request->channels[source->kind];

			request->matched = NULL;
			if (*channel && (*channel)->source == source) {
				pmucount_channel_rank(*channel, request->bound_rank, PMUCOUNT_OFF);
				*channel = NULL;
			}
			if (request->source != source)
				continue;
			request->source = NULL;
			request->stand_in = NULL;
			request->orphaned = true;
			group->knows_devices = true;
		}
		pmucount_shares_rebuild(group);
	}
	pmucount_channels_update();
}

/* No group may be committed or stopped after this. */
void pmucount_groups_exit(void)
{
	cancel_delayed_work_sync(&rest);
}
