// SPDX-License-Identifier: GPL-2.0
/* Too few counters: turns, pinning, one filter for all, and claims that fail. */
#include "rig.h"

static void set_counters(unsigned int count, u32 flags)
{
	struct fake *fake;

	for_each_fake(fake) {
		fake->pmu.nr_counters = count;
		fake->pmu.flags |= flags;
	}
}

static void turns_are_fair_and_scaled(struct kunit *test)
{
	static const u32 codes[] = { INSTRUCTIONS, LOADS, STORES, MISSES, STALLS };
	unsigned int claims, row;

	for (claims = 0; claims < 2; claims++) {
		struct pmc_set *set;

		rig_row(test, claims ? "through claims" : "direct");
		set_counters(2, 0);
		if (claims)
			fake_use_claims();
		set = rig_count(test, "instructions loads stores misses stalls cycles");
		clock_run(4 * SECOND);
		for (row = 0; row < ARRAY_SIZE(codes); row++) {
			struct pmucount_detail sum = rig_total(set, row).detail;

			EXPECT_ESTIMATE(set, row, ON_ALL_CPUS(codes[row], 4 * SECOND));
			/* Two fifths, give or take what varying the turns does. */
			EXPECT_EQ(div64_u64(10 * sum.counted_ns + sum.enabled_ns / 2, sum.enabled_ns), 4);
		}
		/* It has a counter to itself. */
		EXPECT_EXACT(set, row, ON_ALL_CPUS(CYCLES, 4 * SECOND));
	}
}

static void no_number_before_the_first_turn(struct kunit *test)
{
	struct pmc_set *set;

	set_counters(1, 0);
	set = rig_count(test, "loads stores");
	clock_run(MS);
	EXPECT_EXACT(set, 0, ON_ALL_CPUS(LOADS, MS));
	EXPECT_TOTAL(set, 1, WAITING, 0);
}

static void turns_end_with_the_crowd(struct kunit *test)
{
	struct pmc_set *set, *crowd;

	set_counters(1, 0);
	set = rig_count(test, "loads");
	crowd = rig_count(test, "stores");
	clock_run(40 * MS);
	rig_destroy(crowd);
	clock_run(200 * MS);
	EXPECT_EQ(clock_alarms(), num_online_cpus());
	EXPECT_ESTIMATE(set, 0, ON_ALL_CPUS(LOADS, 240 * MS));
	rig_reset(set);
	clock_run(40 * MS);
	EXPECT_EXACT(set, 0, ON_ALL_CPUS(LOADS, 40 * MS));
}

static void others_move_aside_and_stay_exact(struct kunit *test)
{
	struct pmc_set *set = rig_count(test, "loads stores");

	clock_run(MS);
	EXPECT_OK(rig_add(set, "left right", PMC_PINNED));
	clock_run(MS);
	EXPECT_EXACT(set, 0, ON_ALL_CPUS(LOADS, 2 * MS));
	EXPECT_EXACT(set, 1, ON_ALL_CPUS(STORES, 2 * MS));
	EXPECT_EXACT(set, 2, ON_ALL_CPUS(ONE_SIDED, MS));
}

static void a_pinned_event_never_shares(struct kunit *test)
{
	struct pmc_set *set, *pinned;

	set_counters(2, 0);
	set = rig_count(test, "loads stores");
	pinned = rig_count(test, "");
	EXPECT_OK(rig_add(pinned, "stalls@0", PMC_PINNED));
	clock_run(40 * MS);
	/* The event that it asks for is there already, but only in turns. */
	EXPECT_OK(rig_add(set, "left", PMC_SHARED));
	EXPECT_REFUSAL(rig_add(pinned, "left", PMC_PINNED), -EBUSY, "no counter free for left");
	clock_run(40 * MS);
	EXPECT_EXACT(pinned, 0, ON_ALL_CPUS(STALLS, 80 * MS));
	EXPECT_ESTIMATE(set, 0, ON_ALL_CPUS(LOADS, 80 * MS));
	EXPECT_TOTAL(set, 2, WAITING, 0);
}

static void an_older_counter_cannot_displace_a_pinned_one(struct kunit *test)
{
	struct pmc_set *set, *pinned;

	set_counters(1, 0);
	set = rig_count(test, "loads");
	pinned = rig_count(test, "");
	EXPECT_OK(rig_add(pinned, "stalls", PMC_PINNED));
	EXPECT_REFUSAL(rig_add(set, "loads", PMC_PINNED), -EBUSY, "no counter free");
	clock_run(200 * MS);
	EXPECT_EXACT(pinned, 0, ON_ALL_CPUS(STALLS, 200 * MS));
	/* No turn could give it a counter, so none is taken until one is free. */
	EXPECT_EQ(clock_alarms(), num_online_cpus());
	rig_destroy(pinned);
	clock_run(MS);
	EXPECT_ESTIMATE(set, 0, ON_ALL_CPUS(LOADS, 201 * MS));
}

static void a_stopped_group_can_lose_its_counter(struct kunit *test)
{
	struct pmc_set *set = rig_count(test, ""), *rival = rig_count(test, "");

	EXPECT_OK(rig_add(set, "loads@0", PMC_PINNED));
	clock_run(MS);
	EXPECT_OK(rig_switch(set, false));
	EXPECT_OK(rig_add(rival, "left", PMC_PINNED));
	EXPECT_REFUSAL(rig_switch(set, true), -EBUSY, "no counter free");
	clock_run(MS);
	rig_destroy(rival);
	EXPECT_OK(rig_switch(set, true));
	clock_run(MS);
	EXPECT_EXACT(set, 0, ON_ALL_CPUS(LOADS, 2 * MS));
}

static void one_filter_for_all_counters(struct kunit *test)
{
	struct pmc_set *set;

	set_counters(4, PMUCOUNT_SHARED_FILTER);
	set = rig_count(test, "loads:u stores:u");
	EXPECT_REFUSAL(rig_add(set, "stalls:k", PMC_SHARED), -EBUSY, "conflicts with loads:u");
	EXPECT_REFUSAL(rig_add(set, "stalls", PMC_PINNED), -EBUSY, "one filter");
	EXPECT_REFUSAL(rig_offer_instead(set, "loads:k stores"), -EBUSY, "one filter");
	rig_conclude(set, false);
	clock_run(MS);
	EXPECT_EXACT(set, 1, ON_ALL_CPUS(STORES, MS) / 4);

	EXPECT_OK(rig_offer_instead(set, "loads:k"));
	clock_run(MS);
	rig_conclude(set, true);
	EXPECT_EXACT(set, 0, ON_ALL_CPUS(LOADS, MS) / 4 * 3);
}

static void a_part_can_refuse_turns(struct kunit *test)
{
	struct pmc_set *set;

	set_counters(2, PMUCOUNT_NO_TURNS);
	set = rig_count(test, "loads stores");
	EXPECT_REFUSAL(rig_add(set, "stalls", PMC_SHARED), -EBUSY, "no counter free");
	clock_run(40 * MS);
	EXPECT_EXACT(set, 1, ON_ALL_CPUS(STORES, 40 * MS));
}

static void a_failed_claim_is_a_refusal(struct kunit *test)
{
	struct fake *last = &fake_cpus[num_online_cpus() - 1];
	struct pmc_set *set;

	fake_use_claims();
	set = rig_count(test, "loads");
	last->capacity = 2;
	EXPECT_REFUSAL(rig_add(set, "stores stalls misses", PMC_PINNED), -EBUSY, "no counter free");
	last->claim_error = -EOPNOTSUPP;
	EXPECT_REFUSAL(rig_add(set, "stores", PMC_PINNED), -EOPNOTSUPP, "refuses stores");
	EXPECT_EQ(fake_cpus[0].claims, 1);
	clock_run(MS);
	EXPECT_EXACT(set, 0, ON_ALL_CPUS(LOADS, MS));
}

static void a_counter_taken_away_is_not_a_frozen_number(struct kunit *test)
{
	struct pmc_set *set;

	fake_use_claims();
	set = rig_count(test, "loads stores");
	clock_run(MS);
	fake_cpus[0].registers[1].enabled = false;
	clock_run(MS);
	EXPECT_EXACT(set, 0, ON_ALL_CPUS(LOADS, 2 * MS));
	EXPECT_TOTAL(set, 1, INCOMPLETE, ON_ALL_CPUS(STORES, 2 * MS) - ON_ONE_CPU(STORES, MS));
	EXPECT_FAULT(set, 1, PMC_FAULT_LOST);
	rig_reset(set);
	clock_run(MS);
	EXPECT_BETWEEN(set, 1, INCOMPLETE, 0, ON_ALL_CPUS(STORES, MS));
}

static void a_failed_claim_during_turns_is_a_missed_turn(struct kunit *test)
{
	struct pmc_set *set;

	set_counters(1, 0);
	fake_use_claims();
	set = rig_count(test, "loads stores");
	clock_run(40 * MS);
	fake_cpus[0].capacity = 0;
	clock_run(40 * MS);
	fake_cpus[0].capacity = 1;
	clock_run(40 * MS);
	EXPECT_ESTIMATE(set, 0, ON_ALL_CPUS(LOADS, 120 * MS));
	EXPECT_ESTIMATE(set, 1, ON_ALL_CPUS(STORES, 120 * MS));
}

static void slow_claims_lengthen_the_turns(struct kunit *test)
{
	struct pmucount_detail sum;
	struct pmc_set *set;
	u64 us;

	set_counters(1, 0);
	fake_use_claims();
	set = rig_count(test, "loads stores");
	fake_cpus[0].claim_us = MS;
	us = clock_us();
	clock_run(4 * SECOND);
	us = clock_us() - us;
	EXPECT_ESTIMATE(set, 0, ON_ALL_CPUS(LOADS, us));
	sum = rig_total(set, 0).detail;
	KUNIT_EXPECT_GT(test, 100 * (sum.counted_ns + rig_total(set, 1).detail.counted_ns),
			99 * sum.enabled_ns);
}

static void a_refusal_costs_the_others_nothing(struct kunit *test)
{
	struct pmc_event *folder;
	struct pmc_set *set;
	struct fake *fake;

	set_counters(2, 0);
	fake_use_claims();
	for_each_fake(fake) {
		fake->refused = STALLS;
		fake->capacity = 2;
	}
	set = rig_count(test, "stores");
	folder = rig_folder(set, "loads", 0);
	EXPECT_OK(LOCKED(pmc_event_switch(folder, true)));
	clock_run(MS);
	EXPECT_REFUSAL(rig_offer_instead(set, "misses stalls"), -EINVAL, "refuses stalls");
	rig_conclude(set, false);
	EXPECT_EQ(PTR_ERR(rig_folder(set, "stalls", 0)), -EINVAL);
	fake_cpus[0].claim_error = -ENOMEM;
	EXPECT_EQ(LOCKED(pmc_event_replace(folder, pmc_event_create(set, "misses", &folder->terms))),
		  -ENOMEM);
	fake_cpus[0].claim_error = 0;
	clock_run(MS);
	EXPECT_EXACT(set, 0, ON_ALL_CPUS(STORES, 2 * MS));
	EXPECT_EXACT(set, 1, ON_ALL_CPUS(LOADS, 2 * MS));
}

static void a_set_that_never_starts_takes_nothing(struct kunit *test)
{
	struct pmc_set *set = rig_count(test, "loads stores stalls misses");

	EXPECT_OK(rig_add(rig_set(test), "left right", PMC_PINNED));
	EXPECT_OK(rig_add(rig_set(test), "instructions", PMC_SHARED));
	clock_run(200 * MS);
	EXPECT_EXACT(set, 3, ON_ALL_CPUS(MISSES, 200 * MS));
}

static void stopping_cannot_fail(struct kunit *test)
{
	struct pmc_event *folder;
	struct pmc_set *set;

	fake_use_claims();
	set = rig_count(test, "stores stalls misses instructions");
	folder = rig_folder(set, "loads", 0);
	EXPECT_OK(LOCKED(pmc_event_switch(folder, true)));
	fake_cpus[0].capacity = 0;
	EXPECT_OK(LOCKED(pmc_event_switch(folder, false)));
	EXPECT_OK(rig_switch(set, false));
	/* Nor does giving its register to the others leave it a gap. */
	EXPECT_OK(LOCKED(pmc_event_switch(folder, true)));
	EXPECT_EXACT(set, 4, 0);
	/* Nor does it matter that the rest of a stopped set could not start again. */
	clock_run(SECOND);
	EXPECT_OK(LOCKED(pmc_event_switch(folder, false)));
}

static void a_list_takes_turns_on_what_perf_has_left(struct kunit *test)
{
	struct pmc_set *set;

	fake_use_claims();
	rig_load(test);
	fake_cpus[0].capacity = 3;
	set = rig_count(test, "loads stores stalls misses");
	clock_run(200 * MS);
	EXPECT_ESTIMATE(set, 0, ON_ALL_CPUS(LOADS, 200 * MS));
	EXPECT_ESTIMATE(set, 3, ON_ALL_CPUS(MISSES, 200 * MS));
	KUNIT_EXPECT_GT(test, rig_total_on(set, 3, 0).detail.counted_ns, 100 * NSEC_PER_MSEC);

	rig_destroy(set);
	fake_cpus[0].capacity = 0;
	EXPECT_REFUSAL(rig_add(rig_count(test, ""), "loads", PMC_SHARED), -EBUSY, "no counter free");
}

static void turns_do_not_beat_with_a_periodic_load(struct kunit *test)
{
	u64 period = 4 * (u64)jiffies_to_usecs(usecs_to_jiffies(4 * MS)), truth = 0;
	struct pmc_set *set;
	unsigned int burst;
	struct fake *fake;

	set_counters(1, 0);
	set = rig_count(test, "loads stores");
	for (burst = 0; burst < 400; burst++) {
		for_each_fake(fake)
			fake->speed = 0;
		clock_run(period - MS);
		fake_cpus[0].speed = 1;
		clock_run(MS - 1);
		truth += ON_ONE_CPU(LOADS, MS - 1);
		fake_cpus[0].speed = 0;
		clock_run(1);
	}
	EXPECT_BETWEEN(set, 0, ESTIMATED, truth - (truth >> 2), truth + (truth >> 2));
}

static void a_gap_shows_on_a_clock_that_stands_still(struct kunit *test)
{
	struct pmucount_detail before, after;
	struct pmc_set *set;

	clock_grain_us = 10 * MS;
	set_counters(1, 0);
	set = rig_count(test, "loads stores");
	clock_stall(DIV_ROUND_UP_ULL(clock_us(), clock_grain_us) * clock_grain_us - clock_us());
	before = rig_total(set, 1).detail;
	clock_stall(20);
	after = rig_total(set, 1).detail;
	KUNIT_EXPECT_LT(test, after.counted_ns - before.counted_ns, after.enabled_ns - before.enabled_ns);
}

static void a_group_takes_its_turns_together(struct kunit *test)
{
	unsigned int claims;
	struct pmc_set *set;

	for (claims = 0; claims < 2; claims++) {
		rig_row(test, claims ? "through claims" : "direct");
		set_counters(3, 0);
		if (claims)
			fake_use_claims();
		set = rig_count(test, "instructions {loads,stores} {misses,stalls}:u");
		clock_run(300 * MS);
		EXPECT_ESTIMATE(set, 1, ON_ALL_CPUS(LOADS, 300 * MS));
		EXPECT_ESTIMATE(set, 4, ON_ALL_CPUS(STALLS, 300 * MS) / 4);
		EXPECT_EQ(rig_total(set, 1).detail.counted * STORES, rig_total(set, 2).detail.counted * LOADS);
		EXPECT_EQ(rig_total(set, 3).detail.counted * STALLS, rig_total(set, 4).detail.counted * MISSES);
	}
}

static struct kunit_case cases[] = {
	KUNIT_CASE(turns_are_fair_and_scaled),
	KUNIT_CASE(no_number_before_the_first_turn),
	KUNIT_CASE(turns_end_with_the_crowd),
	KUNIT_CASE(others_move_aside_and_stay_exact),
	KUNIT_CASE(a_pinned_event_never_shares),
	KUNIT_CASE(an_older_counter_cannot_displace_a_pinned_one),
	KUNIT_CASE(a_stopped_group_can_lose_its_counter),
	KUNIT_CASE(one_filter_for_all_counters),
	KUNIT_CASE(a_part_can_refuse_turns),
	KUNIT_CASE(a_failed_claim_is_a_refusal),
	KUNIT_CASE(a_counter_taken_away_is_not_a_frozen_number),
	KUNIT_CASE(a_failed_claim_during_turns_is_a_missed_turn),
	KUNIT_CASE(slow_claims_lengthen_the_turns),
	KUNIT_CASE(a_refusal_costs_the_others_nothing),
	KUNIT_CASE(a_set_that_never_starts_takes_nothing),
	KUNIT_CASE(stopping_cannot_fail),
	KUNIT_CASE(a_list_takes_turns_on_what_perf_has_left),
	KUNIT_CASE(turns_do_not_beat_with_a_periodic_load),
	KUNIT_CASE(a_gap_shows_on_a_clock_that_stands_still),
	KUNIT_CASE(a_group_takes_its_turns_together),
	{}
};

RIG_SUITE("turns", cases);
