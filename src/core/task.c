// SPDX-License-Identifier: GPL-2.0
/* Groups that count tasks: who is a member, and starting and stopping at each switch. */
#include <linux/hash.h>
#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "task.h"

#define BUCKET_BITS	9
/* Detaching waits for a grace period, which whoever closes a meter should not have to. */
#define LINGER_JIFFIES	(HZ / 20)

/* A task, or a whole process by its struct pid, that counts in a group. */
struct member {
	struct member *next;
	const void *key;
	struct pmucount_group *group;
	bool before_exec;
};

/* Members come from a pool, since a fork hook cannot allocate on PREEMPT_RT. */
static struct members {
	struct member *buckets[BIT(BUCKET_BITS)];
	struct member *spare;
	unsigned int used;
	unsigned int processes;
	struct member pool[PMUCOUNT_MAX_TASKS];
} *members;

static DEFINE_RAW_SPINLOCK(members_lock);

/* Attaching can take the hotplug lock, so this one nests outside pmucount_lock. */
static DEFINE_MUTEX(hooks_lock);
static unsigned int hook_users;

static struct member **bucket_of(const void *key)
{
	return &members->buckets[hash_ptr(key, BUCKET_BITS)];
}

static __always_inline struct member *match(struct member *member, const void *key)
{
	while (member && member->key != key)
		member = member->next;
	return member;
}

static __always_inline struct member *first_member(struct task_struct *task)
{
	struct member *member = match(*bucket_of(task), task);

	if (member || likely(!members->processes))
		return member;
	return match(*bucket_of(task_tgid(task)), task_tgid(task));
}

static __always_inline struct member *next_member(struct member *member, struct task_struct *task)
{
	struct member *next = match(member->next, member->key);

	if (next || likely(!members->processes) || member->key != task)
		return next;
	return match(*bucket_of(task_tgid(task)), task_tgid(task));
}

/* A task's own memberships, then its process's. Under members_lock. */
#define for_each_membership(member, task) \
	for ((member) = first_member(task); (member); (member) = next_member(member, task))

/* The same walk out of line, from NULL. */
static noinline struct member *membership_after(struct member *member, struct task_struct *task)
{
	return member ? next_member(member, task) : first_member(task);
}

static bool add_member(const void *key, struct pmucount_group *group, bool before_exec)
{
	struct member *member = members->spare, **bucket = bucket_of(key);

	lockdep_assert_held(&members_lock);
	if (member)
		members->spare = member->next;
	else if (members->used < ARRAY_SIZE(members->pool))
		member = &members->pool[members->used++];
	else
		return false;
	*member = (struct member){ *bucket, key, group, before_exec };
	WRITE_ONCE(*bucket, member);
	return true;
}

/* Remove the bucket's members that have this key or this group. */
static void remove_members(struct member **link, const void *key,
			   const struct pmucount_group *group)
{
	struct member *member;
	unsigned long flags;

	if (!READ_ONCE(*link))
		return;
	raw_spin_lock_irqsave(&members_lock, flags);
	while ((member = *link)) {
		if (member->key != key && member->group != group) {
			link = &member->next;
			continue;
		}
		WRITE_ONCE(*link, member->next);
		member->next = members->spare;
		members->spare = member;
	}
	raw_spin_unlock_irqrestore(&members_lock, flags);
}

static noinline void set_grant(struct pmucount_unit *unit, bool granted)
{
	if (unit->source && unit->source->pmu.ops->grant)
		unit->source->pmu.ops->grant(&unit->source->pmu, granted);
	unit->granted = granted;
}

/* Between two tasks of one group, and of no other, there is nothing to do. */
static noinline bool stays_in(const struct pmucount_share *share, struct task_struct *next)
{
	struct member *member;
	bool stays;

	/* A recheck is about something else that has changed. */
	if (share->next_present || next == current)
		return false;
	raw_spin_lock(&members_lock);
	member = membership_after(NULL, next);
	stays = member && member->group == share->group && !member->before_exec &&
		!membership_after(member, next);
	raw_spin_unlock(&members_lock);
	return stays;
}

void pmucount_task_switch(struct task_struct *next)
{
	struct pmucount_unit *unit = this_cpu_ptr(&pmucount_units);
	struct pmucount_share *share = unit->present;
	struct member *member;
	bool granted = false;
	u64 now = 0;

	if (share && share->group->wide && stays_in(share, next))
		return;
	pmucount_unit_enter(unit);
	if (share)
		now = pmucount_fold(unit);
	for (unit->present = NULL; share; share = share->next_present) {
		share->present = false;
		pmucount_share_follow(share, unit, now);
		if (unlikely(share->group->page))
			pmucount_page_withdraw(share->group->page);
	}

	if (READ_ONCE(*bucket_of(next)) || READ_ONCE(members->processes)) {
		raw_spin_lock(&members_lock);
		for_each_membership(member, next) {
			share = &member->group->shares[unit->slot];
			if (member->before_exec)
				continue;
			/* Even on a CPU on its way down, where the task must not trap. */
			granted |= member->group->user_access;
			if (!unit->online || share->present)
				continue;
			now = now ?: pmucount_fold(unit);
			share->present = true;
			share->next_present = unit->present;
			unit->present = share;
			pmucount_share_follow(share, unit, now);
		}
		raw_spin_unlock(&members_lock);
	}
	if (unlikely(granted != unit->granted))
		set_grant(unit, granted);
	pmucount_unit_leave(unit);
}

/* The running task's memberships, or its CPU's state, have changed. */
void pmucount_tasks_recheck(void *unused)
{
	unsigned long flags;

	local_irq_save(flags);
	if (READ_ONCE(members))
		pmucount_task_switch(current);
	local_irq_restore(flags);
}

void pmucount_task_fork(struct task_struct *child)
{
	struct member *member = NULL;
	unsigned long flags;

	raw_spin_lock_irqsave(&members_lock, flags);
	while ((member = membership_after(member, current))) {
		struct pmucount_group *group = member->group;

		/* A new thread of a process that counts as a whole is a member already. */
		if (member->key != current && child->signal == current->signal)
			continue;
		if (!group->inherit || group->lost_task ||
		    add_member(child, group, member->before_exec))
			continue;
		WRITE_ONCE(group->lost_task, true);
		atomic_inc(&group->obstacles);
	}
	raw_spin_unlock_irqrestore(&members_lock, flags);
}

void pmucount_task_exec(void)
{
	struct member *member = NULL;
	bool changed = false;
	unsigned long flags;

	raw_spin_lock_irqsave(&members_lock, flags);
	while ((member = membership_after(member, current))) {
		changed |= member->before_exec;
		member->before_exec = false;
	}
	raw_spin_unlock_irqrestore(&members_lock, flags);
	if (changed)
		pmucount_tasks_recheck(NULL);
}

void pmucount_task_exit(struct task_struct *task)
{
	/* Pairs with the barrier in pmucount_tasks_begin(): PF_EXITING is set by now. */
	smp_mb();
	remove_members(bucket_of(task), task, NULL);
}

static void free_members(void)
{
	struct members *old = members;

	WRITE_ONCE(members, NULL);
	kick_all_cpus_sync();	/* any recheck that saw them is over */
	kvfree(old);
}

static void detach_work(struct work_struct *work)
{
	mutex_lock(&hooks_lock);
	if (members && !hook_users) {
		pmucount_hooks_detach();
		free_members();
	}
	mutex_unlock(&hooks_lock);
}

static DECLARE_DELAYED_WORK(detach, detach_work);

static int get_hooks(void)
{
	struct members *fresh;
	int err = 0;

	mutex_lock(&hooks_lock);
	if (!members) {
		fresh = kvmalloc(sizeof(*fresh), GFP_KERNEL | __GFP_NOWARN);
		if (fresh)
			memset(fresh, 0, offsetof(struct members, pool));
		/* A recheck may look at it from here on. */
		smp_store_release(&members, fresh);
		err = fresh ? pmucount_hooks_attach() : -ENOMEM;
		if (err)
			free_members();
	}
	hook_users += !err;
	mutex_unlock(&hooks_lock);
	return err;
}

/**
 * pmucount_tasks_begin() - make a group count only while certain tasks run
 * @group: a group with no requests yet
 * @task: the first of them
 * @flags: PMUCOUNT_SCOPE_*
 *
 * Return: 0 or an errno. -EOPNOTSUPP means that the kernel has no hook.
 */
int pmucount_tasks_begin(struct pmucount_group *group, struct task_struct *task, u32 flags)
{
	int err = get_hooks();

	if (err)
		return err;
	group->for_tasks = true;
	group->inherit = flags & PMUCOUNT_SCOPE_INHERIT;
	group->wide = flags & (PMUCOUNT_SCOPE_INHERIT | PMUCOUNT_SCOPE_THREADS);
	if (flags & PMUCOUNT_SCOPE_THREADS)
		group->process = get_task_pid(task, PIDTYPE_TGID);

	raw_spin_lock_irq(&members_lock);
	WRITE_ONCE(members->processes, members->processes + !!group->process);
	if (!add_member((void *)group->process ?: task, group, flags & PMUCOUNT_SCOPE_ON_EXEC))
		err = -EMFILE;
	raw_spin_unlock_irq(&members_lock);
	/* Either its exit hook finds the member, or we find that the hook may have run. */
	smp_mb();
	if (!group->process && READ_ONCE(task->flags) & PF_EXITING)
		err = -ESRCH;

	if (err)
		pmucount_tasks_end(group);
	else
		on_each_cpu(pmucount_tasks_recheck, NULL, true);
	return err;
}

/* Afterwards no CPU refers to the group, and none grants user access on its account. */
void pmucount_tasks_end(struct pmucount_group *group)
{
	unsigned int i;

	if (!group->for_tasks)
		return;
	raw_spin_lock_irq(&members_lock);
	group->inherit = false;
	WRITE_ONCE(members->processes, members->processes - !!group->process);
	raw_spin_unlock_irq(&members_lock);
	for (i = 0; i < ARRAY_SIZE(members->buckets); i++)
		remove_members(&members->buckets[i], NULL, group);
	on_each_cpu(pmucount_tasks_recheck, NULL, true);
	put_pid(group->process);
	group->process = NULL;
	group->for_tasks = false;

	mutex_lock(&hooks_lock);
	if (!--hook_users)
		schedule_delayed_work(&detach, LINGER_JIFFIES);
	mutex_unlock(&hooks_lock);
}

void pmucount_tasks_exit(void)
{
	flush_delayed_work(&detach);
}
