// SPDX-License-Identifier: GPL-2.0
/* Groups: their switch, their lists, and the two ways of reading them. */
#include "rig.h"

static void filters_split_a_count(struct kunit *test)
{
	struct pmucount_group *group = rig_count(test, "loads loads:u loads:k");

	clock_run(MS);
	EXPECT_EXACT(group, 0, ON_ALL_CPUS(LOADS, MS));
	EXPECT_EXACT(group, 1, ON_ALL_CPUS(LOADS, MS) / 4);
	EXPECT_EXACT(group, 2, ON_ALL_CPUS(LOADS, MS) / 4 * 3);
}

static void stopping_keeps_the_total(struct kunit *test)
{
	/* In the longer pause, the group gives up its counters. */
	static const u64 pauses[] = { MS, 10 * SECOND };
	struct pmucount_group *group = rig_count(test, "cycles loads");
	const u64 *pause;
	u64 us = 0;

	for_each_case(pause, pauses) {
		clock_run(MS);
		us += MS;
		EXPECT_OK(rig_switch(group, false));
		clock_run(*pause);
		EXPECT_EXACT(group, 1, ON_ALL_CPUS(LOADS, us));
		EXPECT_OK(rig_switch(group, true));
	}
	clock_run(MS);
	EXPECT_EXACT(group, 1, ON_ALL_CPUS(LOADS, us + MS));
	EXPECT_EQ(rig_request(group, 1)->elapsed_ns, (us + MS) * NSEC_PER_USEC);
}

static int pin(struct pmucount_group *group, struct pmucount_request *request, bool on)
{
	int err;

	mutex_lock(&pmucount_lock);
	err = pmucount_group_pin(group, request, on);
	mutex_unlock(&pmucount_lock);
	return err;
}

static void one_request_stops_while_the_rest_count(struct kunit *test)
{
	/* In the longer pause, it gives up its counter. */
	static const u64 pauses[] = { MS, 200 * MS };
	struct pmucount_group *group = rig_count(test, "stores");
	struct pmucount_request *request;
	u64 us = 0, paused_us = 0;
	const u64 *pause;

	EXPECT_OK(rig_add(group, "loads@0", PMUCOUNT_PINNED));
	request = rig_request(group, 1);
	KUNIT_ASSERT_NOT_NULL(test, request);
	for_each_case(pause, pauses) {
		clock_run(MS);
		us += MS;
		EXPECT_OK(pin(group, request, false));
		EXPECT_EQ(group->nr_rows, 1);
		clock_run(*pause);
		paused_us += *pause;
		EXPECT_EQ(fake_enabled(&fake_cpus[0]), *pause == MS ? 2 : 1);
		EXPECT_EXACT(group, 0, ON_ALL_CPUS(STORES, us + paused_us));
		EXPECT_OK(pin(group, request, true));
		EXPECT_EQ(group->nr_rows, 2);
		EXPECT_EXACT(group, 1, ON_ALL_CPUS(LOADS, us));
		EXPECT_EQ(request->elapsed_ns, us * NSEC_PER_USEC);
	}

	/* Whoever wants the counter need not wait for it. */
	EXPECT_OK(pin(group, request, false));
	EXPECT_OK(rig_add(rig_count(test, ""), "cycles@0", PMUCOUNT_PINNED));
	EXPECT_REFUSAL(pin(group, request, true), -EBUSY, "no counter free");
	EXPECT_EQ(group->nr_rows, 1);
}

static void groups_share_a_counter_and_nothing_else(struct kunit *test)
{
	struct pmucount_group *first = rig_count(test, "loads"), *second;

	clock_run(MS);
	second = rig_count(test, "LOADS 3 r3 0x03 loads:uk");
	EXPECT_EQ(fake_enabled(&fake_cpus[0]), 1);
	clock_run(2 * MS);
	EXPECT_EXACT(second, 4, ON_ALL_CPUS(LOADS, 2 * MS));
	rig_reset(second);
	clock_run(4 * MS);
	EXPECT_EXACT(second, 0, ON_ALL_CPUS(LOADS, 4 * MS));
	rig_destroy(second);
	clock_run(MS);
	EXPECT_EXACT(first, 0, ON_ALL_CPUS(LOADS, 8 * MS));
}

static void a_preset_goes_to_the_first_cpu(struct kunit *test)
{
	struct pmucount_group *group = rig_count(test, "big/loads stores");
	struct pmucount_request *request = rig_request(group, 0);
	const u64 preset = 0xfffffffffULL;

	clock_run(MS);
	mutex_lock(&pmucount_lock);
	pmucount_group_restart(group, request, preset);
	mutex_unlock(&pmucount_lock);
	clock_run(MS);
	EXPECT_EXACT(group, 0, preset + ON_ALL_CPUS(LOADS, MS));
	EXPECT_EQ(request->views[0].seen.count, preset + ON_ONE_CPU(LOADS, MS));
	EXPECT_EXACT(group, 1, ON_ALL_CPUS(STORES, 2 * MS));
	rig_reset(group);
	EXPECT_EXACT(group, 0, 0);
}

static void a_list_can_be_taken_back(struct kunit *test)
{
	struct pmucount_group *group = rig_count(test, "loads stores");

	clock_run(MS);
	EXPECT_OK(rig_offer_instead(group, "stalls loads"));
	clock_run(MS);
	EXPECT_EXACT(group, 1, ON_ALL_CPUS(LOADS, MS));
	EXPECT_REFUSAL(rig_offer(group, "misses nonsense", PMUCOUNT_SHARED), -ENOENT, "nonsense");
	rig_conclude(group, false);
	rig_expect_reason(test, __LINE__, "nonsense");
	clock_run(MS);
	EXPECT_EQ(group->nr_rows, 2);
	EXPECT_EXACT(group, 0, ON_ALL_CPUS(LOADS, 3 * MS));
	EXPECT_EXACT(group, 1, ON_ALL_CPUS(STORES, 3 * MS));
	EXPECT_EQ(fake_enabled(&fake_cpus[0]), 2);
}

static void standby_yields_to_the_new_list(struct kunit *test)
{
	unsigned int variant;

	for (variant = 0; variant < 4; variant++) {
		bool keep = variant & 1, claims = variant & 2;
		struct pmucount_group *group;

		rig_row(test, claims ? "through claims" : "direct");
		if (claims) {
			fake_use_claims();
			/* Somebody else has the other counters, which only a claim can reveal. */
			fake_cpus[0].capacity = 2;
		}
		group = rig_count(test, "loads stores");
		clock_run(MS);
		EXPECT_OK(rig_offer_instead(group, claims ? "stalls stalls:u" :
						     "stalls stalls:u stalls:k misses"));
		clock_run(MS);
		rig_conclude(group, keep);
		clock_run(MS);
		if (keep)
			EXPECT_EXACT(group, 0, ON_ALL_CPUS(STALLS, 2 * MS));
		else
			EXPECT_ESTIMATE(group, 0, ON_ALL_CPUS(LOADS, 3 * MS));
	}
}

static void lists_as_people_write_them(struct kunit *test)
{
	static const char * const lists[] = {
		"cycles loads:u", "cycles,loads:u", "CYCLES, Loads:U,", "\n\ncycles\r\nloads:u\r\n\r\n",
		"\tcycles \t loads:u ", "\357\273\277cycles\r\nloads:u", ",,cpu-cycles\f\vBIG/loads:u",
	};
	const char * const *list;

	for_each_case(list, lists) {
		struct pmucount_group *group = rig_count(test, *list);

		clock_run(MS);
		EXPECT_EQ(group->nr_rows, 2);
		EXPECT_EXACT(group, 0, ON_ALL_CPUS(CYCLES, MS));
		EXPECT_EXACT(group, 1, ON_ALL_CPUS(LOADS, MS) / 4);
		rig_destroy(group);
	}
}

static void a_list_has_a_limit(struct kunit *test)
{
	char *list = kunit_kzalloc(test, 2 * PMUCOUNT_MAX_EVENTS + 3, GFP_KERNEL);
	struct pmucount_group *group = rig_count(test, "");
	unsigned int i;

	KUNIT_ASSERT_NOT_NULL(test, list);
	for (i = 0; i <= PMUCOUNT_MAX_EVENTS; i++)
		strcat(list, "3,");
	EXPECT_REFUSAL(rig_add(group, list, PMUCOUNT_SHARED), -E2BIG, "at most 256");
	EXPECT_OK(rig_add(group, list + 2, PMUCOUNT_SHARED));
	EXPECT_REFUSAL(rig_add(group, "cycles", PMUCOUNT_SHARED), -E2BIG, "at most 256");
	clock_run(MS);
	EXPECT_EQ(group->nr_rows, PMUCOUNT_MAX_EVENTS);
	EXPECT_EXACT(group, PMUCOUNT_MAX_EVENTS - 1, ON_ALL_CPUS(LOADS, MS));
}

static void a_gather_reads_each_cpu_once(struct kunit *test)
{
	struct pmucount_group *group = rig_count(test, "cycles loads stores stalls");
	unsigned int cpu;

	for_each_online_cpu(cpu)
		fake_cpus[cpu].reads = 0;
	rig_gather(group);
	for_each_online_cpu(cpu)
		EXPECT_EQ(fake_cpus[cpu].reads, 1);
}

static struct pmucount_group *count_on_cpu_0(struct kunit *test, const char *list)
{
	struct pmucount_group *group = rig_group(test);

	cpumask_copy(&group->cpus, cpumask_of(0));
	EXPECT_OK(rig_add(group, list, PMUCOUNT_SHARED));
	EXPECT_OK(rig_switch(group, true));
	return group;
}

static bool peeks(struct pmucount_group *group, u64 expected)
{
	struct pmucount_reading reading;

	return rig_peek(group, 0, &reading) && reading.total == expected;
}

static bool declines(struct pmucount_group *group)
{
	struct pmucount_reading reading;

	return !rig_peek(group, 0, &reading);
}

static void the_fast_path_answers_when_it_knows(struct kunit *test)
{
	struct pmucount_group *group = count_on_cpu_0(test, "loads"), *crowd;

	/* The first read after a change gathers. */
	KUNIT_EXPECT_TRUE(test, declines(group));
	rig_gather(group);
	clock_stall(MS);
	KUNIT_EXPECT_TRUE(test, peeks(group, ON_ONE_CPU(LOADS, MS)));
	EXPECT_OK(rig_switch(group, false));
	clock_stall(MS);
	KUNIT_EXPECT_TRUE(test, declines(group));
	EXPECT_OK(rig_switch(group, true));
	clock_stall(MS);
	KUNIT_EXPECT_TRUE(test, peeks(group, ON_ONE_CPU(LOADS, 2 * MS)));

	/* The timer finds this fault, so the registers are in order again by the read. */
	fake_wipe(&fake_cpus[0]);
	KUNIT_EXPECT_TRUE(test, declines(group));
	clock_run(2 * SECOND);
	KUNIT_EXPECT_TRUE(test, declines(group));
	rig_reset(group);
	rig_gather(group);
	KUNIT_EXPECT_TRUE(test, peeks(group, 0));

	crowd = rig_count(test, "stores stalls misses instructions");
	clock_run(50 * MS);
	rig_destroy(crowd);
	KUNIT_EXPECT_TRUE(test, declines(group));
	EXPECT_ESTIMATE(group, 0, ON_ONE_CPU(LOADS, 50 * MS));
}

static void the_fast_path_remembers_other_cpus(struct kunit *test)
{
	struct pmucount_group *group;
	unsigned int cpu;
	u64 total;

	rig_need_cpus(test, 2);
	group = rig_count(test, "loads");
	rig_gather(group);
	clock_run(MS);
	KUNIT_EXPECT_TRUE(test, declines(group));
	total = ON_ALL_CPUS(LOADS, MS);
	for_each_online_cpu(cpu)
		if (cpu)
			rig_set_online(test, cpu, false);
	rig_gather(group);
	clock_run(MS);
	KUNIT_EXPECT_TRUE(test, peeks(group, total + ON_ONE_CPU(LOADS, MS)));
}

static struct kunit_case cases[] = {
	KUNIT_CASE(filters_split_a_count),
	KUNIT_CASE(stopping_keeps_the_total),
	KUNIT_CASE(one_request_stops_while_the_rest_count),
	KUNIT_CASE(groups_share_a_counter_and_nothing_else),
	KUNIT_CASE(a_preset_goes_to_the_first_cpu),
	KUNIT_CASE(a_list_can_be_taken_back),
	KUNIT_CASE(standby_yields_to_the_new_list),
	KUNIT_CASE(lists_as_people_write_them),
	KUNIT_CASE(a_list_has_a_limit),
	KUNIT_CASE(a_gather_reads_each_cpu_once),
	KUNIT_CASE(the_fast_path_answers_when_it_knows),
	KUNIT_CASE(the_fast_path_remembers_other_cpus),
	{}
};

RIG_SUITE("group", cases);
