// SPDX-License-Identifier: GPL-2.0
/* Sets that count tasks: who belongs to which, and opening their gates at each switch. */
#include <linux/cpu.h>
#include <linux/hash.h>
#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "compat.h"
#include "task.h"

#define BUCKET_BITS	9
/* Detaching waits for a grace period, which whoever closes a meter should not have to. */
#define LINGER_JIFFIES	(HZ / 20)

/* A task, or a whole process by its signal_struct, that is in a family. */
struct member {
	struct hlist_node node;
	const void *key;
	struct pmc_family *family;
	bool before_exec;
};

/*
 * Members come from a pool, since a fork hook cannot allocate on PREEMPT_RT. A change takes
 * members_lock and the bucket's lock, so a reader needs only either: a switch takes the bucket's.
 */
static struct members {
	struct bucket {
		struct hlist_head head;
		raw_spinlock_t lock;
	} buckets[BIT(BUCKET_BITS)];
	struct hlist_head spare;
	unsigned int used;
	unsigned int restricted;
	struct member pool[PMUCOUNT_MAX_TASKS];
} *members;

static DEFINE_RAW_SPINLOCK(members_lock);

/* Guards @members itself. Attaching can take the hotplug lock, so it nests outside pmucount_lock. */
static DEFINE_MUTEX(hooks_lock);
static unsigned int families;

static DEFINE_PER_CPU(struct pmc_visit *, present);

static __always_inline struct bucket *bucket_of(const void *key)
{
	return &members->buckets[hash_ptr(key, BUCKET_BITS)];
}

static bool add_member(const void *key, struct pmc_family *family, bool before_exec)
{
	struct member *member = hlist_entry_safe(members->spare.first, struct member, node);
	struct bucket *bucket = bucket_of(key);

	lockdep_assert_held(&members_lock);
	/* Whatever other users do, half of the pool is left for root. */
	if (pmc_is_restricted(family->user) && (family->user->tasks == PMUCOUNT_USER_TASKS ||
				   members->restricted == ARRAY_SIZE(members->pool) / 2))
		return false;
	if (member)
		hlist_del(&member->node);
	else if (members->used < ARRAY_SIZE(members->pool))
		member = &members->pool[members->used++];
	else
		return false;
	family->user->tasks++;
	members->restricted += pmc_is_restricted(family->user);
	*member = (struct member){ .key = key, .family = family, .before_exec = before_exec };
	raw_spin_lock(&bucket->lock);
	hlist_add_head(&member->node, &bucket->head);
	raw_spin_unlock(&bucket->lock);
	return true;
}

static void remove_member(struct member *member)
{
	member->family->user->tasks--;
	members->restricted -= pmc_is_restricted(member->family->user);
	hlist_del(&member->node);
	hlist_add_head(&member->node, &members->spare);
}

/* Remove the bucket's members that have this key or this family. */
static void remove_members(struct bucket *bucket, const void *key, const struct pmc_family *family)
{
	struct hlist_node *next;
	struct member *member;
	unsigned long flags;

	if (hlist_empty(&bucket->head))
		return;
	raw_spin_lock_irqsave(&members_lock, flags);
	raw_spin_lock(&bucket->lock);
	hlist_for_each_entry_safe(member, next, &bucket->head, node)
		if (member->key == key || member->family == family)
			remove_member(member);
	raw_spin_unlock(&bucket->lock);
	raw_spin_unlock_irqrestore(&members_lock, flags);
}

static void refresh_grants(struct pmc_bank *bank)
{
	const struct pmc_visit *visit;

	for (visit = __this_cpu_read(present); visit; visit = visit->next)
		if (visit->family->grant.set)
			pmc_grant_refresh(&visit->family->grant, bank);
}

static __always_inline void want_families_of(const void *key, struct pmc_visit **list)
{
	struct bucket *bucket = bucket_of(key);
	struct member *member;

	if (hlist_empty(&bucket->head))
		return;
	raw_spin_lock(&bucket->lock);
	hlist_for_each_entry(member, &bucket->head, node) {
		struct pmc_visit *visit;

		if (member->key != key || member->before_exec)
			continue;
		visit = this_cpu_ptr(member->family->visits);
		if (!visit->wanted && !visit->span->open) {
			visit->next = *list;
			*list = visit;
		}
		visit->wanted = true;
	}
	raw_spin_unlock(&bucket->lock);
}

static void forget(struct task_struct *task)
{
	/* Pairs with the barrier in pmc_family_begin(). */
	smp_mb();
	remove_members(bucket_of(task), task, NULL);
}

static void switch_to_task(struct task_struct *next)
{
	struct pmc_visit *visit, **link = this_cpu_ptr(&present);
	const struct pmc_grant *granted = NULL;
	bool folded = false;
	struct pmc_bank *bank;

	lockdep_assert_irqs_disabled();
	/* All the work of exiting is the task's own, so it belongs until its very last switch. */
	if (unlikely(pmc_task_state(current) == TASK_DEAD) && next != current)
		forget(current);
	want_families_of(next, link);
	want_families_of(next->signal, link);
	if (!*link)
		return;

	bank = this_cpu_ptr(&pmc_banks);
	pmc_bank_enter(bank);
	while ((visit = *link)) {
		/* Between two tasks of one family there is nothing to do. */
		if (visit->wanted != visit->span->open) {
			if (visit->span->enabled && !folded) {
				pmc_fold(bank);
				folded = true;
			}
			pmc_gate(visit->span, bank, visit->wanted);
		}
		if (visit->wanted) {
			if (visit->family->grant.set)
				granted = &visit->family->grant;
			link = &visit->next;
		} else {
			*link = visit->next;
		}
		visit->wanted = false;
	}
	if (unlikely(granted || bank->listener)) {
		pmc_grant_switch(bank, granted);
		bank->listener = granted ? refresh_grants : NULL;
	}
	/* A page is worked out from the last fold, which must not be a wrap old. */
	if (unlikely(granted) && !folded && bank->online)
		pmc_fold(bank);
	pmc_bank_leave(bank);
}

/* The running task's families have changed. */
static void recheck(void *unused)
{
	switch_to_task(current);
}

static void inherit(const void *key, struct task_struct *child)
{
	struct member *member;

	hlist_for_each_entry(member, &bucket_of(key)->head, node) {
		struct pmc_family *family = member->family;

		if (member->key == key && family->flags & PMUCOUNT_SCOPE_INHERIT &&
		    !add_member(child, family, member->before_exec))
			pmc_set_doubt(family->set, PMUCOUNT_INCOMPLETE);
	}
}

static void on_fork(struct task_struct *child)
{
	unsigned long flags;

	if (hlist_empty(&bucket_of(current)->head) && hlist_empty(&bucket_of(current->signal)->head))
		return;
	raw_spin_lock_irqsave(&members_lock, flags);
	inherit(current, child);
	/* A new thread of a process that counts as a whole is a member already. */
	if (child->signal != current->signal)
		inherit(current->signal, child);
	raw_spin_unlock_irqrestore(&members_lock, flags);
}

static void pass_exec(const void *key, bool secret)
{
	struct bucket *bucket = bucket_of(key);
	struct hlist_node *next;
	struct member *member;

	raw_spin_lock(&bucket->lock);
	hlist_for_each_entry_safe(member, next, &bucket->head, node) {
		if (member->key != key)
			continue;
		member->before_exec = false;
		if (secret && pmc_is_restricted(member->family->user)) {
			pmc_set_doubt(member->family->set, PMUCOUNT_INCOMPLETE);
			remove_member(member);
		}
	}
	raw_spin_unlock(&bucket->lock);
}

static void on_exec(bool secret)
{
	unsigned long flags;

	raw_spin_lock_irqsave(&members_lock, flags);
	pass_exec(current, secret);
	pass_exec(current->signal, secret);
	raw_spin_unlock(&members_lock);
	recheck(NULL);
	local_irq_restore(flags);
}

static void detach_work(struct work_struct *work)
{
	mutex_lock(&hooks_lock);
	if (members && !families) {
		pmc_hooks_detach();
		kvfree(members);
		members = NULL;
	}
	mutex_unlock(&hooks_lock);
}

static DECLARE_DELAYED_WORK(detach, detach_work);

static int attach(void)
{
	static const struct pmc_task_ops ops = { switch_to_task, on_fork, on_exec, forget };
	unsigned int i;
	int err;

	members = kvmalloc(sizeof(*members), GFP_KERNEL | __GFP_NOWARN);
	if (!members)
		return -ENOMEM;
	memset(members, 0, offsetof(struct members, pool));
	for (i = 0; i < ARRAY_SIZE(members->buckets); i++)
		raw_spin_lock_init(&members->buckets[i].lock);
	err = pmc_hooks_attach(&ops);
	if (err) {
		kvfree(members);
		members = NULL;
	}
	return err;
}

static int get_hooks(void)
{
	int err;

	mutex_lock(&hooks_lock);
	err = members ? 0 : attach();
	families += !err;
	mutex_unlock(&hooks_lock);
	return err;
}

/* With the hotplug lock, no CPU is between answering calls and its last switch. */
static void recheck_everywhere(void)
{
	cpus_read_lock();
	on_each_cpu(recheck, NULL, true);
	cpus_read_unlock();
}

/**
 * pmc_family_begin() - open a set's gate on each CPU while certain tasks run there
 * @family: zeroed, but for its grant
 * @set: a gated set
 * @task: the first of them
 * @flags: PMUCOUNT_SCOPE_*
 *
 * Return: 0 or an errno.
 */
int pmc_family_begin(struct pmc_family *family, struct pmc_set *set, struct task_struct *task,
		     u32 flags)
{
	bool process = flags & PMUCOUNT_SCOPE_THREADS;
	unsigned int cpu;
	int err;

	family->visits = alloc_percpu(struct pmc_visit);
	err = family->visits ? get_hooks() : -ENOMEM;
	if (err) {
		free_percpu(family->visits);
		return err;
	}
	for_each_possible_cpu(cpu)
		*per_cpu_ptr(family->visits, cpu) =
			(struct pmc_visit){ .family = family, .span = per_cpu_ptr(set->spans, cpu) };
	family->set = set;
	family->flags = flags;
	/* This keeps its signal_struct too, so that neither address can become another's. */
	family->first = get_task_struct(task);

	raw_spin_lock_irq(&members_lock);
	if (!add_member(process ? (void *)task->signal : task, family, flags & PMUCOUNT_SCOPE_ON_EXEC))
		err = -EMFILE;
	raw_spin_unlock_irq(&members_lock);
	/* Either its last switch finds the member, or we find that it is on its way there. */
	smp_mb();
	if (!process && READ_ONCE(task->flags) & PF_EXITING)
		err = -ESRCH;

	if (err)
		pmc_family_end(family);
	else
		recheck_everywhere();
	return err;
}

/* Afterwards no CPU refers to the family, and none grants user access on its account. */
void pmc_family_end(struct pmc_family *family)
{
	unsigned int i;

	if (!family->set)
		return;
	raw_spin_lock_irq(&members_lock);
	family->flags &= ~PMUCOUNT_SCOPE_INHERIT;
	raw_spin_unlock_irq(&members_lock);
	for (i = 0; i < ARRAY_SIZE(members->buckets); i++)
		remove_members(&members->buckets[i], NULL, family);
	recheck_everywhere();
	put_task_struct(family->first);
	free_percpu(family->visits);
	family->set = NULL;

	mutex_lock(&hooks_lock);
	if (!--families)
		schedule_delayed_work(&detach, LINGER_JIFFIES);
	mutex_unlock(&hooks_lock);
}

void pmc_tasks_exit(void)
{
	flush_delayed_work(&detach);
}
