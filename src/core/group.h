/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCOUNT_GROUP_H
#define PMUCOUNT_GROUP_H

#include "request.h"

/**
 * struct pmucount_share - a group's part on one CPU, or on the devices
 * @views: those that have a tally, in the group's order
 * @nr_views: how many
 * @calm_epoch: while this equals the unit's, the views run and only need adding up
 * @simple: it is a CPU's, and has a view for each request that counts
 * @running: they count now: @enabled, and for a group of tasks, @present
 * @enabled: the group is started, and this CPU is online and among its CPUs
 * @present: one of the group's tasks is on this CPU
 * @stale: it has run since its figures were last published
 * @group: the group
 * @next_present: the next share that the task on this CPU counts in
 * @started_ns: since when the views have run; their figures are as of then
 * @ran_ns: the time that they ran before that, since they were last linked
 */
struct pmucount_share {
	struct pmucount_view *views;
	unsigned int nr_views;
	u32 calm_epoch;
	bool simple;
	bool running;
	bool enabled;
	bool present;
	bool stale;
	struct pmucount_group *group;
	struct pmucount_share *next_present;
	u64 started_ns;
	u64 ran_ns;
} ____cacheline_aligned_in_smp;

struct pmucount_restart {
	const struct pmucount_request *only;
	unsigned int slot;	/* that takes the preset */
	u64 preset;
};

/**
 * struct pmucount_group - requests that start, stop, reset and are read together
 * @obstacles: stale shares, and one more unless every view's ->elsewhere holds
 *	and no total needs more than adding up. So at 1, a running CPU knows all
 * @plain: that one more has been taken away
 * @started: its switch
 * @holding: it may have channels
 * @ready: all its requests have theirs
 * @for_tasks: it counts only while a share is ->present
 * @wide: it may have more than one task
 * @inherit: its tasks' children count too; under the members' lock
 * @lost_task: a child could not be followed
 * @user_access: its tasks may read the registers
 * @has_devices: some request counts on a device
 * @knows_devices: some request has been for one, so that slot is in use
 * @node: in the list of all groups
 * @lingering: in the list of those that may hold counters which they do not use
 * @requests: in the order of their rows
 * @nr_rows: how many of them are of rank PMUCOUNT_SHARED or above
 * @restart: the totals that the rebuild under way sets, or NULL
 * @edition: changes with its rows; never 0
 * @process: the process whose threads it counts, or NULL
 * @page: tells its one thread how to read the registers, or NULL
 * @cpus: the CPUs that it counts on
 * @shares: one a slot
 */
struct pmucount_group {
	atomic_t obstacles;
	bool plain;
	bool started;
	bool holding;
	bool ready;
	bool for_tasks;
	bool wide;
	bool inherit;
	bool lost_task;
	bool user_access;
	bool has_devices;
	bool knows_devices;
	struct list_head node;
	struct list_head lingering;
	struct list_head requests;
	unsigned int nr_rows;
	const struct pmucount_restart *restart;
	unsigned long edition;
	struct pid *process;
	struct pmucount_page *page;
	struct cpumask cpus;
	struct pmucount_share shares[];
};

#define pmucount_for_each_request(request, group) \
	list_for_each_entry(request, &(group)->requests, node)

#define pmucount_for_each_row(request, group)		\
	pmucount_for_each_request(request, group)	\
		if ((request)->rank >= PMUCOUNT_SHARED)

/* group.c: all under pmucount_lock */
struct pmucount_group *pmucount_group_create(void);
void pmucount_group_destroy(struct pmucount_group *group);
void pmucount_group_insert(struct pmucount_group *group, struct pmucount_request *request);
int pmucount_group_commit(struct pmucount_group *group);
int pmucount_group_add_list(struct pmucount_group *group, char *list, enum pmucount_rank rank,
			    const struct pmucount_sampling_plan *sampling);
void pmucount_group_conclude(struct pmucount_group *group, bool keep);
int pmucount_group_switch(struct pmucount_group *group, bool on);
int pmucount_group_pin(struct pmucount_group *group, struct pmucount_request *request, bool on);
int pmucount_group_take_user_access(struct pmucount_group *group);
void pmucount_group_drop_user_access(struct pmucount_group *group);
void pmucount_groups_follow_cpu(void);
void pmucount_groups_forget(struct pmucount_source *source);
void pmucount_groups_exit(void);

/* share.c */
void pmucount_share_follow(struct pmucount_share *share, const struct pmucount_unit *unit,
			   u64 now);
void pmucount_shares_rebuild(struct pmucount_group *group);
void pmucount_shares_switch(struct pmucount_group *group);
void pmucount_group_gather(struct pmucount_group *group);
void pmucount_group_restart(struct pmucount_group *group, const struct pmucount_request *only,
			    u64 preset);

static inline void pmucount_group_reset(struct pmucount_group *group)
{
	pmucount_group_restart(group, NULL, 0);
}

#endif
