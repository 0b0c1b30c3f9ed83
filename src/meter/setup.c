// SPDX-License-Identifier: GPL-2.0
/* What a meter is told before its events: whom to count, and whether to sample. */
#include <linux/pid.h>
#include <linux/sched/task.h>

#include "meter.h"

#define WIDER_THAN_A_THREAD	(PMUCOUNT_SCOPE_THREADS | PMUCOUNT_SCOPE_INHERIT)
#define SCOPE_FLAGS		(PMUCOUNT_SCOPE_TASK | WIDER_THAN_A_THREAD | \
				 PMUCOUNT_SCOPE_ON_EXEC | PMUCOUNT_SCOPE_ESTIMATE | \
				 PMUCOUNT_SCOPE_USER_ACCESS | PMUCOUNT_SCOPE_USER_WRITES)
#define SAMPLING_FLAGS		(PMUCOUNT_SAMPLE_FREQUENCY | PMUCOUNT_SAMPLE_KERNEL_CHAIN | \
				 PMUCOUNT_SAMPLE_USER_CHAIN | PMUCOUNT_SAMPLE_ANNOUNCE)

static int check_unused(const struct pmc_set *set, bool already_set)
{
	if (pmc_nr_rows(set) || set->started || already_set)
		return pmucount_refuse(-EBUSY, "set this once, before the events and the start");
	return 0;
}

static int parse_cpus(struct cpumask *cpus, const struct pmucount_scope *scope)
{
	DECLARE_BITMAP(asked, BITS_PER_TYPE(scope->cpus));
	unsigned int cpu;

	bitmap_from_arr32(asked, scope->cpus, BITS_PER_TYPE(scope->cpus));
	for_each_set_bit(cpu, asked, BITS_PER_TYPE(scope->cpus)) {
		if (cpu >= nr_cpu_ids || !cpu_possible(cpu))
			return pmucount_refuse(-EINVAL, "there is no CPU %u", cpu);
		cpumask_set_cpu(cpu, cpus);
	}
	if (cpumask_empty(cpus))
		cpumask_copy(cpus, cpu_possible_mask);
	return 0;
}

/* It drops pmucount_lock for a while. */
static int follow(struct pmc_meter *meter, const struct pmucount_scope *scope, const struct cred *opener)
{
	struct task_struct *task;
	int err = -ESRCH;

	mutex_unlock(&pmucount_lock);
	rcu_read_lock();
	task = get_pid_task(scope->pid ? find_vpid(scope->pid) : task_pid(current), PIDTYPE_PID);
	rcu_read_unlock();
	if (task) {
		err = pmc_family_begin(&meter->family, meter->reader.set, task, scope->flags);
		/* Only now, so that a setuid exec cannot fall between the two. Nothing counts yet. */
		if (!err && pmc_is_restricted(meter->family.user))
			err = pmc_may_trace(opener, task);
		if (err)
			pmc_family_end(&meter->family);
		put_task_struct(task);
	}
	mutex_lock(&pmucount_lock);
	if (err == -ESRCH)
		return pmucount_refuse(err, "there is no task %d", scope->pid);
	if (err == -EMFILE)
		return pmucount_refuse(err, "%d tasks are being counted already",
				       pmc_is_restricted(meter->family.user) ? PMUCOUNT_USER_TASKS : PMUCOUNT_MAX_TASKS);
	if (err == -EACCES)
		return pmucount_refuse(err, "task %d is not yours to trace, so counting it needs CAP_PERFMON",
				       scope->pid);
	return err ? pmucount_refuse(err, "tasks cannot be followed (error %d)", err) : 0;
}

static int cannot_sample_tasks(void)
{
	return pmucount_refuse(-EOPNOTSUPP,
			       "sampling tasks needs a task-switch hook; sample all CPUs, and filter by pid");
}

static int count_tasks(struct pmc_meter *meter, const struct pmucount_scope *scope,
		       const struct cpumask *cpus, const struct cred *opener)
{
	bool one_thread = !(scope->flags & WIDER_THAN_A_THREAD);
	struct pmc_set *set = meter->reader.set;
	int err = 0;

	if (!IS_ENABLED(CONFIG_PMUCOUNT_TASK))
		return pmucount_refuse(-EOPNOTSUPP, "%s; count all CPUs instead (-a)",
				       IS_ENABLED(CONFIG_PMUCOUNT_NO_HOOK) ?
				       "this kernel has no task-switch hook (CONFIG_TRACEPOINTS)" :
				       "this build leaves out tasks");
	if (IS_ENABLED(CONFIG_PMUCOUNT_NO_HOOK)) {
		if (!(scope->flags & PMUCOUNT_SCOPE_ESTIMATE))
			return pmucount_refuse(-EOPNOTSUPP,
					       "this kernel has no task-switch hook (CONFIG_TRACEPOINTS), so tasks can only be estimated");
		if (meter->sampling.stream)
			return cannot_sample_tasks();
		if (pmc_is_restricted(meter->family.user))
			return pmucount_refuse(-EACCES,
					       "an estimate takes in other tasks' events, so it needs CAP_PERFMON");
	}
	if (!PMC_HAS_SWITCH_HOOK && scope->flags & PMUCOUNT_SCOPE_USER_ACCESS)
		return pmucount_refuse(-EOPNOTSUPP, "user access needs a task-switch hook (CONFIG_TRACEPOINTS)");
	if (IS_ENABLED(CONFIG_ARM) && !IS_ENABLED(CONFIG_TRACEPOINTS) && pmc_is_restricted(meter->family.user) &&
	    scope->flags & PMUCOUNT_SCOPE_ON_EXEC)
		return pmucount_refuse(-EACCES,
				       "this kernel does not show a setuid exec (CONFIG_TRACEPOINTS), so counting a command needs CAP_PERFMON");
	pmc_set_scope(set, cpus, one_thread ? PMC_ONE_GATE : PMC_GATED);
	if (scope->flags & PMUCOUNT_SCOPE_USER_ACCESS)
		err = pmc_grant_begin(&meter->family.grant, set, scope->flags,
				      pmc_is_restricted(meter->family.user));
	err = err ?: follow(meter, scope, opener);
	if (err) {
		pmc_grant_end(&meter->family.grant);
		pmc_set_scope(set, cpu_possible_mask, PMC_CPUS);
	}
	/* Pairs with the load in meter_mmap(). */
	smp_store_release(&meter->mappable, meter->family.grant.page);
	return err;
}

int pmc_meter_set_scope(struct pmc_meter *meter, const struct pmucount_scope *scope,
			const struct cred *opener)
{
	int err = check_unused(meter->reader.set, meter->family.set);
	cpumask_var_t cpus;

	if (err)
		return err;
	if (scope->flags & ~SCOPE_FLAGS || (scope->flags && !(scope->flags & PMUCOUNT_SCOPE_TASK)) ||
	    (scope->flags & PMUCOUNT_SCOPE_USER_WRITES && !(scope->flags & PMUCOUNT_SCOPE_USER_ACCESS)))
		return pmucount_refuse(-EINVAL, "scope flags %#x are not valid", scope->flags);
	if (!scope->flags && pmc_is_restricted(meter->family.user))
		return pmucount_refuse(-EACCES, PMC_CPUS_NEED_RIGHTS);
	if (!zalloc_cpumask_var(&cpus, GFP_KERNEL))
		return pmucount_no_memory();
	err = parse_cpus(cpus, scope);
	if (!err && scope->flags)
		err = count_tasks(meter, scope, cpus, opener);
	else if (!err)
		pmc_set_scope(meter->reader.set, cpus, PMC_CPUS);
	free_cpumask_var(cpus);
	return err;
}

static void charge(struct pmc_meter *meter, size_t bytes)
{
	meter->bytes += bytes;
	meter->family.user->bytes += bytes;
}

int pmc_meter_set_sampling(struct pmc_meter *meter, const struct pmucount_sampling *sampling)
{
	u32 most = sampling->flags & PMUCOUNT_SAMPLE_FREQUENCY ? PMC_MAX_FREQUENCY : PMC_MAX_PERIOD;
	int err = check_unused(meter->reader.set, meter->sampling.stream);
	size_t bytes = (size_t)pmc_stream_bytes(sampling->buffer_bytes) * num_possible_cpus();
	struct pmc_stream *stream;

	if (err)
		return err;
	if (!IS_ENABLED(CONFIG_PMUCOUNT_SAMPLE))
		return pmucount_refuse(-EOPNOTSUPP, "this build leaves out sampling");
	if (IS_ENABLED(CONFIG_PMUCOUNT_NO_HOOK) && meter->family.set)
		return cannot_sample_tasks();
	if (sampling->flags & ~SAMPLING_FLAGS)
		return pmucount_refuse(-EINVAL, "sampling flags %#x are not valid", sampling->flags);
	if (!sampling->period || sampling->period > most)
		return pmucount_refuse(-ERANGE, "the period or frequency must be from 1 to %u", most);
	err = pmc_user_afford(meter->family.user, bytes);
	if (err)
		return err;
	stream = pmc_stream_create(sampling->buffer_bytes);
	if (IS_ERR(stream))
		return PTR_ERR(stream);
	charge(meter, bytes);
	pmc_sampling_init(&meter->sampling, stream, sampling->period,
			  sampling->flags | (pmc_is_restricted(meter->family.user) ? PMC_SAMPLE_HIDE_KERNEL : 0));
	return 0;
}

int pmc_meter_set_interval(struct pmc_meter *meter, unsigned long interval_ms)
{
	size_t bytes = interval_ms && !meter->log.record ? PMC_LOG_FIFO_BYTES : 0;
	int err;

	if (!IS_ENABLED(CONFIG_PMUCOUNT_LOG))
		return pmucount_refuse(-EOPNOTSUPP, "this build leaves out logs");
	err = pmc_user_afford(meter->family.user, bytes) ?: pmc_log_set_interval(&meter->log, interval_ms);
	if (!err)
		charge(meter, bytes);
	return err;
}
