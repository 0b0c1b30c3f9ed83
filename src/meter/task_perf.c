// SPDX-License-Identifier: GPL-2.0
/*
 * Sets that count tasks, on a kernel with perf but no tracepoints. Each task carries an event of
 * a PMU that counts nothing. Perf hands that down to children, and adds and deletes it at each
 * switch, which opens and shuts the set's gate.
 */
#include <linux/delay.h>
#include <linux/irq_work.h>
#include <linux/module.h>
#include <linux/perf_event.h>
#include <linux/sched/signal.h>

#include "compat.h"
#include "task.h"

/* More CPU time than a clone() takes, and how long to wait for threads to be clear of one. */
#define LONGEST_CLONE_NS	(100 * NSEC_PER_MSEC)
#define PATIENCE_JIFFIES	(2 * HZ)

/**
 * struct pmc_visit - a family on one CPU
 * @span: its set's
 * @events: how many of its events the running task has; a new thread may have got two
 * @recheck: looks at registers that were found stopped, once perf has done with them
 * @set: for @recheck
 */
struct pmc_visit {
	struct pmc_span *span;
	unsigned int events;
	struct irq_work recheck;
	struct pmc_set *set;
};

static void recheck(struct irq_work *work)
{
	struct pmc_visit *visit = container_of(work, struct pmc_visit, recheck);
	struct pmc_bank *bank = this_cpu_ptr(&pmc_banks);
	const struct pmc_slot *slot;
	unsigned long flags;

	local_irq_save(flags);
	pmc_bank_enter(bank);
	pmc_fold(bank);
	for (slot = visit->span->slots; slot; slot = slot->next)
		if (slot->tally->fault_ns == bank->now)
			pmc_set_doubt(visit->set, PMUCOUNT_INCOMPLETE);
	pmc_bank_leave(bank);
	local_irq_restore(flags);
}

/* Perf may have stopped the registers while it moves events, which is no fault. */
static void fold_inside_perf(struct pmc_visit *visit, struct pmc_bank *bank)
{
	bool (*is_running)(void) = bank->hw.is_running;

	if (is_running && bank->active && !is_running())
		irq_work_queue(&visit->recheck);
	bank->hw.is_running = NULL;
	pmc_fold(bank);
	bank->hw.is_running = is_running;
}

static void count_events(struct pmc_family *family, int change)
{
	struct pmc_visit *visit = this_cpu_ptr(family->visits);
	struct pmc_bank *bank = this_cpu_ptr(&pmc_banks);

	visit->events += change;
	pmc_bank_enter(bank);
	if (visit->span->enabled)
		fold_inside_perf(visit, bank);
	pmc_gate(visit->span, bank, visit->events);
	pmc_bank_leave(bank);
}

static int task_comes(struct perf_event *event, int flags)
{
	count_events(event->overflow_handler_context, 1);
	return 0;
}

static void task_goes(struct perf_event *event, int flags)
{
	static const struct pmc_figures lost = { .fault = PMC_FAULT_LOST };
	struct pmc_family *family = event->overflow_handler_context;
	const struct pmc_span *span = this_cpu_ptr(family->visits)->span;
	struct pmc_slot *slot;

	count_events(family, -1);
	/* Perf lets go of a task as it starts to exit, so the rest of that work is missed. */
	if (current->flags & PF_EXITING && span->enabled)
		for (slot = span->slots; slot; slot = slot->next)
			if (slot->tally->hw.modes & PMUCOUNT_KERNEL)
				pmc_slot_add(slot, this_cpu_ptr(&pmc_banks), &lost);
	/* This is no switch: perf takes all events from a task that runs a setuid program. */
	if (current->in_execve && mutex_is_locked(&event->ctx->mutex))
		pmc_set_doubt(family->set, PMUCOUNT_INCOMPLETE);
}

static void never_overflows(struct perf_event *event, struct perf_sample_data *data,
			    struct pt_regs *regs)
{
}

/*
 * While a family is being attached to a process: the tasks that have inherited its event, by
 * address. That event keeps its task, so the address does not become another's.
 */
static DEFINE_MUTEX(attach_lock);
static struct pmc_family *attaching;
static DEFINE_XARRAY(heirs);

static void forget_heir(struct perf_event *event)
{
	xa_erase(&heirs, (unsigned long)event->hw.target);
}

/* Only our events and their children have that handler, so nobody else can open one. */
static int check_event(struct perf_event *event)
{
	if (event->overflow_handler != never_overflows)
		return -ENOENT;
	xa_lock(&heirs);
	/* An heir that cannot be noted gets a second event, which does no harm. */
	if (event->parent && event->overflow_handler_context == attaching &&
	    !__xa_insert(&heirs, (unsigned long)event->hw.target, xa_mk_value(0), GFP_NOWAIT | __GFP_NOWARN))
		event->destroy = forget_heir;
	xa_unlock(&heirs);
	return 0;
}

static void start_or_stop(struct perf_event *event, int flags)
{
}

static void read_nothing(struct perf_event *event)
{
}

static struct pmu gate_pmu = {
	.module = THIS_MODULE,	/* a child's event can outlast its family by a moment */
	.task_ctx_nr = perf_sw_context,
	.event_init = check_event,
	.add = task_comes,
	.del = task_goes,
	.start = start_or_stop,
	.stop = start_or_stop,
	.read = read_nothing,
};

/* Guarded by pmucount_lock. */
static bool registered;

static int register_pmu(void)
{
	int err;

	mutex_lock(&pmucount_lock);
	err = registered ? 0 : perf_pmu_register(&gate_pmu, "pmucount_tasks", -1);
	registered = !err;
	mutex_unlock(&pmucount_lock);
	return err;
}

static int attach(struct pmc_family *family, struct task_struct *task)
{
	struct perf_event_attr attr = {
		.type = gate_pmu.type,
		.size = sizeof(attr),
		.inherit = !!(family->flags & (PMUCOUNT_SCOPE_INHERIT | PMUCOUNT_SCOPE_THREADS)),
		.disabled = !!(family->flags & PMUCOUNT_SCOPE_ON_EXEC),
		.enable_on_exec = !!(family->flags & PMUCOUNT_SCOPE_ON_EXEC),
	};
	struct perf_event *event;
	pid_t pid = task->pid;
	int err;

	if (attr.inherit && !(family->flags & PMUCOUNT_SCOPE_INHERIT) && !pmc_inherit_to_threads(&attr))
		return -EOPNOTSUPP;
	/* The entry of a thread that is gone stays, so that it is tried only once. */
	err = xa_insert(&family->events, pid, xa_mk_value(0), GFP_KERNEL);
	if (err)
		return err;
	event = perf_event_create_kernel_counter(&attr, -1, task, never_overflows, family);
	if (IS_ERR(event))
		return PTR_ERR(event);
	/* These two are for the event's driver to use. See may_be_cloning(). */
	event->hw.config = READ_ONCE(task->utime);
	event->hw.last_tag = READ_ONCE(task->stime);
	xa_store(&family->events, pid, event, GFP_KERNEL);
	return 0;
}

static struct task_struct *get_new_thread(struct pmc_family *family, struct task_struct *task)
{
	struct task_struct *thread, *found = NULL;

	rcu_read_lock();
	for_each_thread(task, thread) {
		if (!xa_load(&family->events, thread->pid) && !xa_load(&heirs, (unsigned long)thread)) {
			found = get_task_struct(thread);
			break;
		}
	}
	rcu_read_unlock();
	return found;
}

/* Whether the task can still be in a clone() that began before it had the event. */
static bool may_be_cloning(struct perf_event *event)
{
	struct task_struct *task = event->hw.target;

	if (task == current || READ_ONCE(task->flags) & PF_EXITING ||
	    pmc_task_state(task) & (TASK_INTERRUPTIBLE | __TASK_STOPPED | __TASK_TRACED) ||
	    READ_ONCE(task->stime) - event->hw.last_tag > LONGEST_CLONE_NS)
		event->hw.config = U64_MAX;
	return READ_ONCE(task->utime) == event->hw.config;
}

static bool any_may_be_cloning(struct pmc_family *family)
{
	struct perf_event *event;
	unsigned long pid;
	bool any = false;

	xa_for_each(&family->events, pid, event)
		any |= !xa_is_value(event) && may_be_cloning(event);
	return any;
}

static void note_heirs_of(struct pmc_family *family)
{
	xa_lock(&heirs);
	attaching = family;
	xa_unlock(&heirs);
}

/*
 * A thread that is being born as its parent gets the event inherits none, and is not yet in the
 * list. So this is done only when no such birth can be under way, and after that no thread lacks one.
 */
static int attach_threads(struct pmc_family *family, struct task_struct *task)
{
	unsigned long deadline = jiffies + PATIENCE_JIFFIES;
	unsigned int threads = 0, pause_us = 50;
	struct task_struct *thread;
	bool settled = false;
	int err = 0;

	mutex_lock(&attach_lock);
	note_heirs_of(family);
	while (!err || err == -ESRCH) {
		thread = get_new_thread(family, task);
		if (thread) {
			err = threads++ < PMUCOUNT_MAX_TASKS ? attach(family, thread) : -EMFILE;
			put_task_struct(thread);
			settled = false;
			continue;
		}
		if (settled)
			break;
		settled = !any_may_be_cloning(family);
		if (settled)
			continue;
		if (time_after(jiffies, deadline)) {
			pmc_set_doubt(family->set, PMUCOUNT_INCOMPLETE);
			break;
		}
		usleep_range(pause_us, 2 * pause_us);
		pause_us = min(2 * pause_us, jiffies_to_usecs(1));
	}
	note_heirs_of(NULL);
	xa_destroy(&heirs);
	mutex_unlock(&attach_lock);
	return err == -ESRCH ? 0 : err;
}

int pmc_family_begin(struct pmc_family *family, struct pmc_set *set, struct task_struct *task,
		     u32 flags)
{
	int err = flags & PMUCOUNT_SCOPE_USER_ACCESS ? -EOPNOTSUPP : register_pmu();
	unsigned int cpu;

	if (err)
		return err;
	family->visits = alloc_percpu(struct pmc_visit);
	if (!family->visits)
		return -ENOMEM;
	for_each_possible_cpu(cpu) {
		struct pmc_visit *visit = per_cpu_ptr(family->visits, cpu);

		visit->set = set;
		visit->span = per_cpu_ptr(set->spans, cpu);
		init_irq_work(&visit->recheck, recheck);
	}
	family->set = set;
	family->flags = flags;
	xa_init(&family->events);
	err = flags & PMUCOUNT_SCOPE_THREADS ? attach_threads(family, task) : attach(family, task);
	if (err)
		pmc_family_end(family);
	return err;
}

void pmc_family_end(struct pmc_family *family)
{
	struct perf_event *event;
	unsigned long pid;
	unsigned int cpu;

	if (!family->set)
		return;
	/* This takes the children's events off their CPUs too. */
	xa_for_each(&family->events, pid, event)
		if (!xa_is_value(event))
			perf_event_release_kernel(event);
	xa_destroy(&family->events);
	for_each_possible_cpu(cpu)
		irq_work_sync(&per_cpu_ptr(family->visits, cpu)->recheck);
	free_percpu(family->visits);
	family->set = NULL;
}

void pmc_tasks_exit(void)
{
	if (registered)
		perf_pmu_unregister(&gate_pmu);
}
