// SPDX-License-Identifier: GPL-2.0
#include <linux/cpu.h>
#include <linux/module.h>
#include <linux/sched.h>
#include <linux/slab.h>

#include "core/peek.h"
#include "rig.h"

int rig_observer_error;
const struct pmucount_sampling_plan *rig_sampling;

static struct {
	const char *row;
	bool loaded;
	int sources;		/* added and not yet removed */
	struct pmucount_group *groups[8];
	struct pmucount_source *devices[ARRAY_SIZE(fake_devices)];
	struct cpumask taken_offline;
} rig;

#define LOCKED(statement) do {		\
	mutex_lock(&pmucount_lock);	\
	statement;			\
	mutex_unlock(&pmucount_lock);	\
} while (0)

static int source_added(struct pmucount_source *source)
{
	rig.sources++;
	return rig_observer_error;
}

static void source_removed(struct pmucount_source *source)
{
	rig.sources--;
}

int rig_try_load(void)
{
	static const struct pmucount_platform platform = {
		.probe = fake_probe,
		.source_added = source_added,
		.source_removed = source_removed,
	};
	int err = pmucount_core_init(&platform);

	rig.loaded = !err;
	return err;
}

void rig_load(struct kunit *test)
{
	KUNIT_ASSERT_EQ(test, rig_try_load(), 0);
}

void rig_unload_core(void)
{
	if (rig.loaded)
		pmucount_core_exit();
	rig.loaded = false;
}

static void expect_untouched(struct kunit *test, const struct fake *fake)
{
	EXPECT_EQ(fake_enabled(fake), 0);
	EXPECT_EQ(fake->claims, 0);
	EXPECT_EQ(fake->saved, false);
	EXPECT_EQ(fake->irq_open, false);
	EXPECT_EQ(fake->granted, false);
}

/* In the module's order: devices go first, and the main group outlives the core. */
void rig_unload(struct kunit *test)
{
	struct fake *fake;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(rig.devices); i++) {
		rig_unregister(i);
		expect_untouched(test, &fake_devices[i]);
	}
	for (i = 1; i < ARRAY_SIZE(rig.groups); i++)
		rig_destroy(rig.groups[i]);
	if (rig.groups[0])
		pmucount_tasks_end(rig.groups[0]);
	rig_unload_core();
	rig_destroy(rig.groups[0]);

	for_each_fake(fake)
		expect_untouched(test, fake);
	EXPECT_EQ(rig.sources, 0);
	EXPECT_EQ(clock_alarms(), 0);
	KUNIT_EXPECT_STREQ_MSG(test, fake_complaint, "", "%s", rig.row);
	clock_forget_alarms();
}

void rig_row(struct kunit *test, const char *name)
{
	rig_unload(test);
	fake_reset();
	rig.row = name;
}

int rig_init(struct kunit *test)
{
	memset(&rig, 0, sizeof(rig));
	rig.row = test->name;
	rig_observer_error = 0;
	rig_sampling = NULL;
	fake_cpus = kunit_kcalloc(test, nr_cpu_ids, sizeof(*fake_cpus), GFP_KERNEL);
	if (!fake_cpus)
		return -ENOMEM;
	fake_reset();
	return set_cpus_allowed_ptr(current, cpumask_of(0));
}

void rig_exit(struct kunit *test)
{
	unsigned int cpu;

	if (!fake_cpus)
		return;
	rig_unload(test);
	for_each_cpu(cpu, &rig.taken_offline)
		rig_set_online(test, cpu, true);
}

void rig_need_cpus(struct kunit *test, unsigned int count)
{
	if (!IS_ENABLED(CONFIG_HOTPLUG_CPU) || num_online_cpus() < count)
		kunit_skip(test, "needs %u CPUs and hotplug", count);
}

void rig_set_online(struct kunit *test, unsigned int cpu, bool online)
{
#ifdef CONFIG_HOTPLUG_CPU
	EXPECT_OK(online ? add_cpu(cpu) : remove_cpu(cpu));
#endif
	if (online) {
		cpumask_clear_cpu(cpu, &rig.taken_offline);
	} else {
		cpumask_set_cpu(cpu, &rig.taken_offline);
		EXPECT_EQ(fake_enabled(&fake_cpus[cpu]), 0);
		fake_wipe(&fake_cpus[cpu]);
	}
}

static void notify_power(void *event)
{
	pmucount_power_event(NULL, (unsigned long)event, NULL);
}

void rig_power_event(unsigned int cpu, unsigned long event)
{
	smp_call_function_single(cpu, notify_power, (void *)event, true);
}

int rig_register(unsigned int device)
{
	struct pmucount_source *source = pmucount_source_add_device(&fake_devices[device].pmu);

	rig.devices[device] = IS_ERR(source) ? NULL : source;
	return PTR_ERR_OR_ZERO(source);
}

void rig_unregister(unsigned int device)
{
	if (rig.devices[device])
		pmucount_source_remove(rig.devices[device]);
	rig.devices[device] = NULL;
}

static struct pmucount_group **find_group(const struct pmucount_group *group)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(rig.groups); i++)
		if (rig.groups[i] == group)
			return &rig.groups[i];
	return NULL;
}

struct pmucount_group *rig_group(struct kunit *test)
{
	struct pmucount_group **group = find_group(NULL);

	if (!rig.loaded)
		rig_load(test);
	KUNIT_ASSERT_NOT_NULL(test, group);
	LOCKED(*group = pmucount_group_create());
	KUNIT_ASSERT_NOT_NULL(test, *group);
	return *group;
}

struct pmucount_group *rig_count(struct kunit *test, const char *list)
{
	struct pmucount_group *group = rig_group(test);

	KUNIT_ASSERT_EQ_MSG(test, rig_add(group, list, PMUCOUNT_SHARED) ?: rig_switch(group, true),
			    0, "%s: %s", rig.row, pmucount_reason);
	return group;
}

void rig_destroy(struct pmucount_group *group)
{
	if (!group)
		return;
	*find_group(group) = NULL;
	pmucount_tasks_end(group);
	LOCKED(pmucount_group_destroy(group));
}

int rig_offer(struct pmucount_group *group, const char *list, enum pmucount_rank rank)
{
	char *copy = kstrdup(list, GFP_KERNEL);
	int err = -ENOMEM;

	if (copy)
		LOCKED(err = pmucount_group_add_list(group, copy, rank, rig_sampling));
	kfree(copy);
	return err;
}

int rig_offer_instead(struct pmucount_group *group, const char *list)
{
	struct pmucount_request *request;

	mutex_lock(&pmucount_lock);
	pmucount_for_each_request(request, group)
		if (request->rank == PMUCOUNT_SHARED)
			request->rank = PMUCOUNT_STANDBY;
	mutex_unlock(&pmucount_lock);
	return rig_offer(group, list, PMUCOUNT_SHARED);
}

void rig_conclude(struct pmucount_group *group, bool keep)
{
	LOCKED(pmucount_group_conclude(group, keep));
}

int rig_add(struct pmucount_group *group, const char *list, enum pmucount_rank rank)
{
	int err = rig_offer(group, list, rank);

	rig_conclude(group, !err);
	return err;
}

int rig_switch(struct pmucount_group *group, bool on)
{
	int err;

	LOCKED(err = pmucount_group_switch(group, on));
	return err;
}

void rig_reset(struct pmucount_group *group)
{
	LOCKED(pmucount_group_reset(group));
}

void rig_gather(struct pmucount_group *group)
{
	LOCKED(pmucount_group_gather(group));
}

struct pmucount_request *rig_request(struct pmucount_group *group, unsigned int row)
{
	struct pmucount_request *request;

	pmucount_for_each_row(request, group)
		if (!row--)
			return request;
	return NULL;
}

int rig_match(struct pmucount_match *match, const char *text, const struct pmucount_pmu *pmu)
{
	struct pmucount_spec spec;
	int err;

	LOCKED(err = pmucount_parse_event(&spec, text) ?: pmucount_match_event(match, &spec, pmu));
	return err;
}

bool rig_peek(struct pmucount_group *group, unsigned int row, struct pmucount_reading *reading)
{
	const struct pmucount_view *view = &rig_request(group, row)->views[0];
	struct pmucount_unit *unit = pmucount_peek_begin();
	bool found = pmucount_peek_read(unit, &group->shares[0], group) && view->tally &&
		     pmucount_peek_view(view, view->elsewhere, reading);

	pmucount_peek_end(unit);
	return found;
}

/* Every check of a total also checks that the fast path, if it answers, agrees. */
void rig_expect(struct kunit *test, int line, struct pmucount_group *group, unsigned int row,
		enum pmucount_state state, u64 low, u64 high)
{
	const struct pmucount_request *request = rig_request(group, row);
	const struct pmucount_detail *sum;
	struct pmucount_reading fast;
	bool peeked;

	KUNIT_ASSERT_NOT_NULL_MSG(test, request, "%s, line %d", rig.row, line);
	sum = &request->sum;
	peeked = rig_peek(group, row, &fast);
	rig_gather(group);
	if (sum->state != state || sum->total < low || sum->total > high)
		KUNIT_FAIL(test, "%s, line %d: %s is %llu in state %u, not %llu to %llu in state %u",
			   rig.row, line, request->spec.text, sum->total, sum->state, low, high,
			   state);
	if (peeked && (fast.total != sum->total || fast.state != sum->state))
		KUNIT_FAIL(test, "%s, line %d: the fast path gives %llu for %llu in state %u",
			   rig.row, line, fast.total, sum->total, sum->state);
}

void rig_expect_equal(struct kunit *test, int line, const char *what, s64 actual, s64 expected)
{
	if (actual != expected)
		KUNIT_FAIL(test, "%s, line %d: %s is %lld, not %lld", rig.row, line, what, actual,
			   expected);
}

void rig_expect_reason(struct kunit *test, int line, const char *words)
{
	if (!strstr(pmucount_reason, words))
		KUNIT_FAIL(test, "%s, line %d: \"%s\" lacks \"%s\"", rig.row, line, pmucount_reason,
			   words);
}

MODULE_DESCRIPTION("KUnit suites for pmucount");
MODULE_LICENSE("GPL");
