// SPDX-License-Identifier: GPL-2.0
/* Counting tasks. The tests call the kernel's hooks themselves; their own thread is the member. */
#include <linux/sched/signal.h>
#include <linux/sched/task.h>

#include "meter/task.h"
#include "rig.h"

/* NULL while they are not attached. */
static const struct pmc_task_ops *hooks;
static int attach_error;
static struct pmc_family families[3];

int pmc_hooks_attach(const struct pmc_task_ops *ops)
{
	hooks = attach_error ? NULL : ops;
	return attach_error;
}

void pmc_hooks_detach(void)
{
	hooks = NULL;
}

static void farewell(struct pmc_set *set)
{
	struct pmc_family *family;

	if (!set)
		pmc_tasks_exit();
	for_each_case(family, families) {
		if (family->set == set)
			pmc_family_end(family);
		if (family->grant.set == set)
			LOCKED_DO(pmc_grant_end(&family->grant));
	}
}

/* The set's, or a vacant one. */
static struct pmc_family *family_of(const struct pmc_set *set)
{
	struct pmc_family *family = families;

	rig_farewell = farewell;
	while (family->grant.set != set && family->set != set && (family->set || family->grant.set))
		family++;
	return family;
}

static int begin(struct pmc_set *set, struct task_struct *task, u32 flags)
{
	pmc_set_scope(set, cpu_possible_mask,
		      flags & (PMUCOUNT_SCOPE_THREADS | PMUCOUNT_SCOPE_INHERIT) ? PMC_GATED : PMC_ONE_GATE);
	static struct pmc_user root = { .uid = INVALID_UID };

	family_of(set)->user = &root;
	return pmc_family_begin(family_of(set), set, task, flags);
}

static void switch_here(void *task)
{
	hooks->switched(task);
}

static void run(struct task_struct *task, unsigned int cpu, u64 us)
{
	smp_call_function_single(cpu, switch_here, task, true);
	clock_run(us);
	smp_call_function_single(cpu, switch_here, &init_task, true);
}

/* Enough of a task to be switched to, in the process of @relative. */
static struct task_struct *new_task(struct kunit *test, struct task_struct *relative)
{
	struct task_struct *task = kunit_kzalloc(test, sizeof(*task), GFP_KERNEL);

	KUNIT_ASSERT_NOT_NULL(test, task);
	task->signal = relative->signal;
	refcount_set(&task->usage, 1);
	return task;
}

static struct pmc_set *follow(struct kunit *test, struct pmc_set *set, u32 flags,
				     const char *list)
{
	KUNIT_ASSERT_EQ(test, begin(set, current, flags), 0);
	EXPECT_OK(rig_add(set, list, PMC_SHARED));
	EXPECT_OK(rig_switch(set, true));
	run(current, 0, 0);
	return set;
}

static void a_task_counts_only_while_it_runs(struct kunit *test)
{
	struct pmc_set *set = follow(test, rig_set(test), 0, "loads");
	struct pmc_set *all = rig_count(test, "loads");
	unsigned int cpu;

	for_each_online_cpu(cpu) {
		run(current, cpu, MS);
		run(new_task(test, current), cpu, 2 * MS);
	}
	EXPECT_EXACT(set, 0, ON_ALL_CPUS(LOADS, MS));
	EXPECT_NS(rig_total(set, 0).detail.enabled_ns, num_online_cpus() * NSEC_PER_MSEC);
	EXPECT_EXACT(all, 0, ON_ALL_CPUS(LOADS, 3 * MS * num_online_cpus()));

	/* It has run elsewhere, and now reads its own total. */
	smp_call_function_single(0, switch_here, current, true);
	clock_run(MS);
	EXPECT_EXACT(set, 0, ON_ALL_CPUS(LOADS, MS) + ON_ONE_CPU(LOADS, MS));
}

static void scopes_say_who_else_counts(struct kunit *test)
{
	/* The member runs for 1 ms, an older thread for 2, a new thread for 4 and a child for 8. */
	static const struct scope {
		const char *name;
		u32 flags;
		u64 ms;
	} cases[] = {
		{ "a thread", 0, 1 },
		{ "its process", PMUCOUNT_SCOPE_THREADS, 7 },
		{ "its heirs", PMUCOUNT_SCOPE_INHERIT, 13 },
		{ "both", PMUCOUNT_SCOPE_THREADS | PMUCOUNT_SCOPE_INHERIT, 15 },
	};
	struct task_struct *thread = new_task(test, current), *child = new_task(test, &init_task);
	const struct scope *row;

	for_each_case(row, cases) {
		struct pmc_set *set;

		rig_row(test, row->name);
		set = follow(test, rig_set(test), row->flags, "loads");
		run(current, 0, MS);
		run(thread, 0, 2 * MS);
		hooks->fork(thread);
		hooks->fork(child);
		run(thread, 0, 4 * MS);
		run(child, 0, 8 * MS);
		/* A stranger is given the child's memory. */
		hooks->forget(child);
		run(child, 0, 16 * MS);
		EXPECT_EXACT(set, 0, ON_ONE_CPU(LOADS, row->ms * MS));
	}
}

static void a_switch_within_a_family_reads_nothing(struct kunit *test)
{
	struct task_struct *child = new_task(test, &init_task), *twice = new_task(test, &init_task);
	struct pmc_set *family = follow(test, rig_set(test), PMUCOUNT_SCOPE_INHERIT, "loads");
	struct pmc_set *own = rig_set(test);
	unsigned int reads;

	hooks->fork(child);
	hooks->fork(twice);
	KUNIT_ASSERT_EQ(test, begin(own, twice, 0), 0);
	EXPECT_OK(rig_add(own, "loads", PMC_SHARED));
	EXPECT_OK(rig_switch(own, true));

	smp_call_function_single(0, switch_here, current, true);
	clock_run(MS);
	reads = fake_cpus[0].reads;
	smp_call_function_single(0, switch_here, child, true);
	EXPECT_EQ(fake_cpus[0].reads, reads);
	clock_run(2 * MS);
	smp_call_function_single(0, switch_here, twice, true);
	clock_run(4 * MS);
	run(child, 0, 8 * MS);
	clock_run(16 * MS);
	EXPECT_EXACT(family, 0, ON_ONE_CPU(LOADS, 15 * MS));
	EXPECT_EXACT(own, 0, ON_ONE_CPU(LOADS, 4 * MS));
}

static void counting_can_wait_for_exec(struct kunit *test)
{
	struct pmc_set *set = follow(test, rig_set(test), PMUCOUNT_SCOPE_ON_EXEC, "loads");

	run(current, 0, MS);
	hooks->exec(false);
	clock_run(2 * MS);
	EXPECT_EXACT(set, 0, ON_ONE_CPU(LOADS, 2 * MS));
}

static void a_task_is_scaled_by_its_own_time(struct kunit *test)
{
	struct pmc_set *set;
	unsigned int slice;

	set = follow(test, rig_set(test), 0, "loads stores stalls misses instructions");
	for (slice = 0; slice < 20; slice++) {
		run(current, 0, 3 * MS);
		clock_run(4 * MS);
	}
	EXPECT_ESTIMATE(set, 0, ON_ONE_CPU(LOADS, 60 * MS));
	EXPECT_ESTIMATE(set, 3, ON_ONE_CPU(MISSES, 60 * MS));
}

static void too_many_children_make_a_lower_bound(struct kunit *test)
{
	struct pmc_set *set = follow(test, rig_set(test), PMUCOUNT_SCOPE_INHERIT, "loads");
	/* Children that never run can overlap: only their addresses matter. */
	long *children = kunit_kzalloc(test, sizeof(*current) + PMUCOUNT_MAX_TASKS * sizeof(long),
				       GFP_KERNEL);
	unsigned int i;

	KUNIT_ASSERT_NOT_NULL(test, children);
	run(current, 0, MS);
	for (i = 1; i < PMUCOUNT_MAX_TASKS; i++)
		hooks->fork((void *)&children[i]);
	smp_call_function_single(0, switch_here, current, true);
	EXPECT_EXACT(set, 0, ON_ONE_CPU(LOADS, MS));
	hooks->fork((void *)children);
	EXPECT_TOTAL(set, 0, INCOMPLETE, ON_ONE_CPU(LOADS, MS));
	EXPECT_EQ(rig_total_on(set, 0, 0).detail.state, PMUCOUNT_INCOMPLETE);
	EXPECT_EQ(begin(rig_set(test), current, 0), -EMFILE);
}

static void hooks_are_held_only_while_needed(struct kunit *test)
{
	struct task_struct *dying = new_task(test, current);
	struct pmc_set *set = rig_set(test);

	attach_error = -EOPNOTSUPP;
	EXPECT_EQ(begin(set, current, 0), -EOPNOTSUPP);
	attach_error = 0;
	dying->flags = PF_EXITING;
	EXPECT_EQ(begin(set, dying, 0), -ESRCH);
	follow(test, set, 0, "loads");
	clock_run(SECOND);
	EXPECT_EQ(!!hooks, true);
	rig_destroy(set);
	clock_run(SECOND);
	EXPECT_EQ(!!hooks, false);
}

static int take_user_access(struct pmc_set *set)
{
	return LOCKED(pmc_grant_begin(&family_of(set)->grant, set, PMUCOUNT_SCOPE_TASK, false));
}

static void writable_user_access_needs_the_pmu_to_itself(struct kunit *test)
{
	struct pmc_set *owner, *other;
	struct fake *fake;

	for_each_fake(fake)
		fake->pmu.flags |= PMUCOUNT_GRANT_WRITES;
	other = rig_count(test, "loads");
	owner = rig_set(test);
	EXPECT_REFUSAL(take_user_access(owner), -EBUSY, "to itself");
	EXPECT_OK(rig_switch(other, false));
	EXPECT_OK(take_user_access(owner));
	EXPECT_REFUSAL(rig_switch(other, true), -EBUSY, "to itself");
	rig_destroy(owner);
	EXPECT_OK(rig_switch(other, true));
	clock_run(MS);
	EXPECT_EXACT(other, 0, ON_ALL_CPUS(LOADS, MS));
}

static int take_writes(struct pmc_set *set, bool restricted)
{
	u32 flags = PMUCOUNT_SCOPE_TASK | PMUCOUNT_SCOPE_USER_WRITES;

	return LOCKED(pmc_grant_begin(&family_of(set)->grant, set, flags, restricted));
}

static struct pmc_set *count_as_user(struct kunit *test)
{
	static const struct pmc_terms terms = { .restricted = true };
	struct pmc_set *set = rig_set(test);

	EXPECT_OK(LOCKED(pmc_set_add(set, "loads", strlen("loads"), &terms)));
	EXPECT_OK(rig_switch(set, true));
	return set;
}

static void an_ordinary_user_gets_no_writes_and_cannot_prevent_them(struct kunit *test)
{
	struct pmc_set *user = count_as_user(test), *writer = rig_set(test);

	EXPECT_REFUSAL(take_writes(writer, true), -EACCES, "CAP_PERFMON");
	clock_run(MS);
	EXPECT_OK(take_writes(writer, false));
	clock_run(MS);
	rig_destroy(writer);
	clock_run(MS);
	EXPECT_EQ(rig_total(user, 0).detail.state, PMUCOUNT_ESTIMATED);
}

static void an_ordinary_user_does_not_decide_a_shared_filter(struct kunit *test)
{
	struct pmc_set *root;
	struct fake *fake;

	for_each_fake(fake)
		fake->pmu.flags |= PMUCOUNT_SHARED_FILTER;
	count_as_user(test);
	root = rig_count(test, "");
	EXPECT_OK(rig_add(root, "stores", PMC_PINNED));
	clock_run(MS);
	EXPECT_EXACT(root, 0, ON_ALL_CPUS(STORES, MS));
}

static void a_writers_settings_stay_until_its_grant_ends(struct kunit *test)
{
	struct pmc_set *writer = rig_set(test), *next;

	EXPECT_OK(take_writes(writer, false));
	fake_wipe(&fake_cpus[0]);
	rig_destroy(rig_set(test));
	clock_run(2 * SECOND);
	EXPECT_EQ(fake_enabled(&fake_cpus[0]), 0);
	rig_destroy(writer);
	next = rig_count(test, "cycles");
	clock_run(MS);
	EXPECT_EXACT(next, 0, ON_ALL_CPUS(CYCLES, MS));
}

static void a_process_keeps_the_pmu_until_its_last_grant_ends(struct kunit *test)
{
	struct pmc_set *first, *second, *other;
	struct fake *fake;

	for_each_fake(fake)
		fake->pmu.flags |= PMUCOUNT_GRANT_WRITES;
	first = rig_set(test);
	second = rig_set(test);
	other = rig_count(test, "");
	EXPECT_OK(take_user_access(first));
	EXPECT_OK(take_user_access(second));
	rig_destroy(first);
	EXPECT_REFUSAL(rig_add(other, "loads", PMC_SHARED), -EBUSY, "to itself");
	rig_destroy(second);
	EXPECT_OK(rig_add(other, "loads", PMC_SHARED));
}

static void a_late_cluster_is_reserved_too(struct kunit *test)
{
	struct pmc_set *owner;
	struct fake *fake;

	rig_need_cpus(test, 2);
	fake_cpus[1].pmu = fake_little;
	for_each_fake(fake)
		fake->pmu.flags |= PMUCOUNT_GRANT_WRITES;
	rig_set_online(test, 1, false);
	rig_load(test);
	owner = rig_set(test);
	EXPECT_OK(take_user_access(owner));
	rig_set_online(test, 1, true);
	EXPECT_REFUSAL(rig_add(rig_set(test), "little/loads", PMC_SHARED), -EBUSY, "to itself");
	EXPECT_OK(rig_add(owner, "little/loads", PMC_PINNED));
}

/* What the library works out from the page, or -1. */
static s64 read_page(const struct pmucount_page *page)
{
	const struct pmucount_page_event *event = page->events;

	if (!page->readable)
		return -1;
	return event->base + (u32)(fake_cpus[0].registers[event->counter].count - event->last);
}

static void the_page_follows_wraps_and_moves(struct kunit *test)
{
	struct pmc_set *set = rig_set(test);
	const struct pmucount_page *page;
	u32 sequence;

	fake_cpus[0].speed = 80;
	EXPECT_OK(take_user_access(set));
	page = family_of(set)->grant.page;
	follow(test, set, 0, "loads");
	EXPECT_EQ(fake_cpus[0].granted, false);

	smp_call_function_single(0, switch_here, current, true);
	EXPECT_EQ(fake_cpus[0].granted, true);
	clock_run(10500 * MS);
	EXPECT_EQ(read_page(page), 80 * ON_ONE_CPU(LOADS, 10500 * MS));

	sequence = page->sequence;
	EXPECT_OK(rig_add(rig_count(test, ""), "left", PMC_PINNED));
	KUNIT_EXPECT_NE(test, page->sequence, sequence);
	clock_run(MS);
	EXPECT_EQ(read_page(page), 80 * ON_ONE_CPU(LOADS, 10501 * MS));

	fake_wipe(&fake_cpus[0]);
	clock_run(SECOND);
	EXPECT_EQ(read_page(page), -1);
	rig_destroy(set);
	EXPECT_EQ(fake_cpus[0].granted, false);
}

static void a_task_that_zeroes_the_registers_is_noticed(struct kunit *test)
{
	struct pmc_set *set;
	struct fake *fake;

	for_each_fake(fake)
		fake->pmu.flags |= PMUCOUNT_GRANT_WRITES;
	set = rig_set(test);
	fake_cpus[0].registers[0].count = 0;
	EXPECT_OK(take_user_access(set));
	follow(test, set, 0, "loads");
	smp_call_function_single(0, switch_here, current, true);
	clock_stall(MS);
	fake_cpus[0].registers[0].count = 0;
	clock_stall(2 * MS);
	EXPECT_BETWEEN(set, 0, INCOMPLETE, 0, ON_ONE_CPU(LOADS, 3 * MS));
}

static void cpus_come_and_go_while_the_hooks_do(struct kunit *test)
{
	struct pmc_set *set;

	rig_need_cpus(test, 2);
	set = follow(test, rig_set(test), 0, "loads");
	run(current, 1, MS);
	rig_set_online(test, 1, false);
	EXPECT_EXACT(set, 0, ON_ONE_CPU(LOADS, MS));
	rig_destroy(set);
	clock_run(SECOND);
	rig_set_online(test, 1, true);
	rig_set_online(test, 1, false);
	EXPECT_EQ(!!hooks, false);
}

static struct kunit_case cases[] = {
	KUNIT_CASE(a_task_counts_only_while_it_runs),
	KUNIT_CASE(scopes_say_who_else_counts),
	KUNIT_CASE(a_switch_within_a_family_reads_nothing),
	KUNIT_CASE(counting_can_wait_for_exec),
	KUNIT_CASE(a_task_is_scaled_by_its_own_time),
	KUNIT_CASE(too_many_children_make_a_lower_bound),
	KUNIT_CASE(hooks_are_held_only_while_needed),
	KUNIT_CASE(writable_user_access_needs_the_pmu_to_itself),
	KUNIT_CASE(an_ordinary_user_gets_no_writes_and_cannot_prevent_them),
	KUNIT_CASE(an_ordinary_user_does_not_decide_a_shared_filter),
	KUNIT_CASE(a_writers_settings_stay_until_its_grant_ends),
	KUNIT_CASE(a_process_keeps_the_pmu_until_its_last_grant_ends),
	KUNIT_CASE(a_late_cluster_is_reserved_too),
	KUNIT_CASE(the_page_follows_wraps_and_moves),
	KUNIT_CASE(a_task_that_zeroes_the_registers_is_noticed),
	KUNIT_CASE(cpus_come_and_go_while_the_hooks_do),
	{}
};

RIG_SUITE("task", cases);
