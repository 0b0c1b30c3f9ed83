// SPDX-License-Identifier: GPL-2.0
/*
 * Sets that count tasks, on a kernel that tells no module of a switch. A timer looks at who
 * runs on each CPU. That gives the family's time, and the intervals that it seems to have had
 * to itself give its rates of events. The gates stay shut, since whose an interval was is known
 * only afterwards.
 */
#include <linux/cpuhotplug.h>
#include <linux/math64.h>
#include <linux/pid_namespace.h>
#include <linux/rculist.h>
#include <linux/sched/signal.h>

#include "compat.h"
#include "task.h"

/* The mean period, in the time that the timer takes to arrive, so that looking costs about 1%. */
#define DELAYS_PER_PERIOD	200
#define FIRST_DELAY_NS		1500
#define SHORTEST_DELAY_NS	500U
/* A task that takes turns with another, a tick each, must still have whole intervals. */
#define LONGEST_DELAY_NS	((u32)TICK_NSEC / 3 / DELAYS_PER_PERIOD)
/* It starts at a quarter of that for the sake of short commands, and doubles while nothing changes. */
#define RAMP			128U
/* Unless counted intervals outnumber gaps by this many, a total would be mostly chance. */
#define ENOUGH_EVIDENCE		16
#define WEIGHT_BITS		16

/* A slot's tally at the last look, in its low bits, and its gains in the interval before that. */
struct mark {
	u32 count;
	u32 missed_ns;
	u32 gain;
	u32 counted_ns;
};

/**
 * struct pmc_visit - a family on one CPU, as of the last look
 * @member: one of them was running
 * @sequence: the set's ->syncing. A sync may have changed the slots
 * @outsider: the latest other task that was seen here
 * @marked_ns: the time of the marks
 * @others: how often that and the idle task had been switched out
 * @alone_ns: the length of the interval before, if they had it to themselves; else 0
 * @owed_ns: their part of it otherwise, which awaits the next interval's rates
 * @marks: one for each slot
 */
struct pmc_visit {
	bool member;
	unsigned int sequence;
	pid_t outsider;
	u64 marked_ns;
	unsigned long others;
	u32 alone_ns;
	u64 owed_ns;
	struct mark marks[PMUCOUNT_MAX_EVENTS];
};

/**
 * struct lookout - one CPU's timer
 * @timer: that timer
 * @then: the time of the last look
 * @idle: the CPU's idle task, once it has been seen
 * @delay_ns: near the median of how late the timer comes on a busy CPU
 * @ramp: the period, in parts of RAMP
 * @dice: varies the period, so that it beats with neither the tick nor a load
 */
struct lookout {
	struct hrtimer timer;
	u64 then;
	const struct task_struct *idle;
	u32 delay_ns;
	u32 ramp;
	u32 dice;
};

static DEFINE_PER_CPU(struct lookout, lookouts) = { .delay_ns = FIRST_DELAY_NS };

/* It guards changes to the list, and nests outside the hotplug lock. Readers have interrupts off. */
static DEFINE_MUTEX(families_lock);
static LIST_HEAD(families);
static int hotplug_state;

#define for_each_family(family)	list_for_each_entry_rcu(family, &families, node, true)

/* No fork is reported either, so descent is read from the tasks themselves. */
static bool is_related(const struct pmc_family *family, struct task_struct *task)
{
	bool inherit = family->flags & PMUCOUNT_SCOPE_INHERIT;

	while (task->signal != family->first->signal) {
		struct task_struct *parent;

		if (!inherit || !pid_alive(task) || task->group_leader->start_time < family->since_ns)
			return false;
		parent = rcu_dereference(task->real_parent);
		/* Its first parent had made more execs than this one has, so it is an orphan. */
		if (task->parent_exec_id > READ_ONCE(parent->self_exec_id) &&
		    task_pgrp(task) == family->group)
			return true;
		task = parent;
	}
	return task == family->first || family->flags & PMUCOUNT_SCOPE_THREADS ||
	       (inherit && task->start_time >= family->since_ns);
}

static unsigned long switches_here(const struct task_struct *task)
{
	return task && task_cpu(task) == smp_processor_id() ? task->nvcsw + task->nivcsw : 0;
}

/* Note what the tallies have gained since the last look, and with @alone their faults too. */
static void take_marks(const struct pmc_span *span, struct pmc_visit *visit, u64 now, bool alone)
{
	struct mark *mark = visit->marks;
	struct pmc_slot *slot;

	for (slot = span->slots; slot; slot = slot->next, mark++) {
		const struct pmc_tally *tally = slot->tally;
		u32 count = pmc_count(tally), missed_ns = pmc_missed_ns(tally, now);

		*mark = (struct mark){ count, missed_ns, count - mark->count,
				       now - visit->marked_ns - (missed_ns - mark->missed_ns) };
		if (alone && tally->fault_ns > visit->marked_ns)
			pmc_slot_add(slot, this_cpu_ptr(&pmc_banks),
				     &(struct pmc_figures){ .fault = tally->fault });
	}
	visit->marked_ns = now;
}

/* Give the slots this much time, at the rates of the marked interval if there is one. */
static void credit(const struct pmc_span *span, const struct pmc_visit *visit, u64 ran_ns, u32 dice)
{
	const struct mark *mark = visit->marks;
	struct pmc_slot *slot;
	u64 weight = 0;

	if (visit->alone_ns)
		weight = ran_ns == visit->alone_ns ? BIT(WEIGHT_BITS) :
			 div_u64(ran_ns << WEIGHT_BITS, visit->alone_ns);
	for (slot = span->slots; slot; slot = slot->next, mark++) {
		struct pmc_figures estimate = {
			/* Rounded by chance, so that rare events are not rounded away. */
			.count = (mark->gain * weight + (dice >> (32 - WEIGHT_BITS))) >> WEIGHT_BITS,
			.enabled_ns = ran_ns,
			.missed_ns = ran_ns - (mark->counted_ns * weight >> WEIGHT_BITS),
		};

		pmc_slot_add(slot, this_cpu_ptr(&pmc_banks), &estimate);
	}
}

static void weigh(struct pmc_family *family, int evidence)
{
	bool enough = atomic64_add_return(evidence, &family->evidence) >= ENOUGH_EVIDENCE;

	WRITE_ONCE(family->set->doubt, enough ? PMUCOUNT_ESTIMATED : PMUCOUNT_WAITING);
}

/*
 * Each look at a member stands for half of the interval on either side. Where others ran in one
 * of the two, that half takes the rates of the other. Where they ran in both, it is a gap.
 */
static void look(struct pmc_family *family, const struct pmc_bank *bank, struct lookout *lookout)
{
	unsigned int sequence = raw_read_seqcount(&family->set->syncing);
	struct pmc_span *span = this_cpu_ptr(family->set->spans);
	struct pmc_visit *visit = this_cpu_ptr(family->visits);
	bool was = visit->member && sequence == visit->sequence && !(sequence & 1);
	bool related = is_related(family, current), alone = false;
	u64 now = bank->now, half_ns = (now - lookout->then) / 2;

	if (!related && !is_idle_task(current))
		visit->outsider = current->pid;
	visit->sequence = sequence;
	/* A child starts with its parent's count of execs. */
	visit->member = related && span->enabled &&
			!(family->flags & PMUCOUNT_SCOPE_ON_EXEC && current->self_exec_id == family->exec_id);
	if (visit->member) {
		/* Whoever came between two looks at the family is most likely one of these. */
		unsigned long others = switches_here(lookout->idle) +
			switches_here(pid_task(find_pid_ns(visit->outsider, &init_pid_ns), PIDTYPE_PID));

		alone = was && others == visit->others && now - visit->marked_ns < bank->period_ns;
		visit->others = others;
	}
	if (was && !alone) {
		credit(span, visit, visit->owed_ns + half_ns, lookout->dice);
		if (!visit->alone_ns)
			weigh(family, -1);
		lookout->ramp = min(lookout->ramp, RAMP);
	}
	visit->alone_ns = alone ? now - visit->marked_ns : 0;
	if (visit->member)
		take_marks(span, visit, now, alone);
	if (alone) {
		credit(span, visit, visit->owed_ns + visit->alone_ns, lookout->dice);
		weigh(family, 1);
	}
	visit->owed_ns = alone ? 0 : half_ns;
}

/*
 * A member may have run unseen at any time. So after each read or start, the slots miss a
 * nanosecond, and no difference between two readings can pass for exact.
 */
static void leave_gaps(struct pmc_bank *bank)
{
	const struct pmc_family *family;

	for_each_family(family) {
		struct pmc_span *span = this_cpu_ptr(family->set->spans);
		struct pmc_slot *slot;

		if (!span->enabled)
			continue;
		for (slot = span->slots; slot; slot = slot->next)
			pmc_slot_add(slot, bank, PMC_LEAST_GAP);
		WRITE_ONCE(span->stale, true);
	}
}

/* Within a quarter of the mean period. */
static ktime_t next_period(struct lookout *lookout)
{
	u32 mean = lookout->delay_ns * DELAYS_PER_PERIOD / RAMP * lookout->ramp;

	lookout->ramp += lookout->ramp < 2 * RAMP;
	lookout->dice = lookout->dice * 1664525 + 1013904223;
	return ns_to_ktime(mean - mean / 4 + reciprocal_scale(lookout->dice, mean / 2));
}

static enum hrtimer_restart look_on_timer(struct hrtimer *timer)
{
	struct lookout *lookout = container_of(timer, struct lookout, timer);
	struct pmc_bank *bank = this_cpu_ptr(&pmc_banks);
	struct pmc_family *family;
	u64 now;

	rcu_read_lock();
	pmc_bank_enter(bank);
	now = pmc_fold(bank);
	for_each_family(family)
		look(family, bank, lookout);
	pmc_bank_leave(bank);
	rcu_read_unlock();
	if (is_idle_task(current))
		lookout->idle = current;
	else if (ktime_after(ns_to_ktime(now), ktime_add_ns(hrtimer_get_expires(timer), lookout->delay_ns)))
		lookout->delay_ns = min(lookout->delay_ns + lookout->delay_ns / 16, LONGEST_DELAY_NS);
	else
		lookout->delay_ns = max(lookout->delay_ns - lookout->delay_ns / 16, SHORTEST_DELAY_NS);
	lookout->then = now;
	hrtimer_set_expires(timer, ktime_add(ns_to_ktime(now), next_period(lookout)));
	return HRTIMER_RESTART;
}

static void hurry(void *unused)
{
	struct lookout *lookout = this_cpu_ptr(&lookouts);

	if (!this_cpu_ptr(&pmc_banks)->listener)
		return;
	lookout->ramp = RAMP / 4;
	hrtimer_start(&lookout->timer, next_period(lookout), HRTIMER_MODE_REL_PINNED_HARD);
}

/* These two run on the CPU. */
static int start_looking(unsigned int cpu)
{
	struct lookout *lookout = this_cpu_ptr(&lookouts);

	hrtimer_setup(&lookout->timer, look_on_timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	local_irq_disable();
	lookout->then = pmc_clock();
	this_cpu_ptr(&pmc_banks)->listener = leave_gaps;
	hurry(NULL);
	local_irq_enable();
	return 0;
}

static int stop_looking(unsigned int cpu)
{
	WRITE_ONCE(per_cpu(pmc_banks, cpu).listener, NULL);
	hrtimer_cancel(&per_cpu(lookouts, cpu).timer);
	return 0;
}

int pmc_family_begin(struct pmc_family *family, struct pmc_set *set, struct task_struct *task,
		     u32 flags)
{
	int err = 0;

	if (!(flags & PMUCOUNT_SCOPE_THREADS) && READ_ONCE(task->flags) & PF_EXITING)
		return -ESRCH;
	family->visits = alloc_percpu(struct pmc_visit);
	if (!family->visits)
		return -ENOMEM;
	mutex_lock(&families_lock);
	if (list_empty(&families)) {
		hotplug_state = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "pmucount:tasks", start_looking,
						  stop_looking);
		err = min(hotplug_state, 0);
	} else {
		on_each_cpu(hurry, NULL, true);
	}
	if (err) {
		free_percpu(family->visits);
	} else {
		family->set = set;
		family->flags = flags;
		/* This keeps its signal_struct too, so that neither address can become another's. */
		family->first = get_task_struct(task);
		family->group = get_task_pid(task, PIDTYPE_PGID);
		family->exec_id = READ_ONCE(task->self_exec_id);
		family->since_ns = ktime_get_ns();
		pmc_set_doubt(set, PMUCOUNT_WAITING);
		list_add_rcu(&family->node, &families);
	}
	mutex_unlock(&families_lock);
	return err;
}

void pmc_family_end(struct pmc_family *family)
{
	if (!family->set)
		return;
	mutex_lock(&families_lock);
	list_del_rcu(&family->node);
	if (list_empty(&families))
		cpuhp_remove_state(hotplug_state);
	mutex_unlock(&families_lock);
	/* A CPU that answers has interrupts on, and so has left the list. */
	kick_all_cpus_sync();
	put_pid(family->group);
	put_task_struct(family->first);
	free_percpu(family->visits);
	family->set = NULL;
}

void pmc_tasks_exit(void)
{
}
