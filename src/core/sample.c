// SPDX-License-Identifier: GPL-2.0
/* When to take a sample: periods, frequencies, throttling, and the timer that stands in. */
#include <linux/mm.h>
#include <linux/slab.h>
#include <asm/irq_regs.h>

#include "group.h"
#include "stream.h"

#define FIRST_PERIOD		10000	/* a guess, from which a frequency finds its period */
#define TIMER_HZ		997	/* a prime, so as not to beat with the tick */
/* A CPU's samples, of all events together, are kept this far apart; further if recording is slow. */
#define SHORTEST_GAP_NS		(20 * NSEC_PER_USEC)
#define GAPS_PER_RECORDING	16
#define GAPS_PER_INTERRUPT	8
#define SAMPLES_PER_TIMING	64

/**
 * struct pmucount_sampling_state - a sampler on one CPU
 * @sampler: the sampler
 * @running: whether its group counts here now
 * @period: the events to the next sample
 * @reported_period: the longest that throttling has been reported for
 * @shortest_gap_ns: closer samples would swamp this CPU
 * @samples: how many interrupts it has had
 * @mark: the tally's count at the last one
 * @sampled_ns: and the time
 * @tally: what it samples
 * @timer: takes the samples if no overflow interrupt works
 */
struct pmucount_sampling_state {
	const struct pmucount_sampler *sampler;
	const bool *running;
	u32 period;
	u32 reported_period;
	u32 shortest_gap_ns;
	u32 samples;
	u64 mark;
	u64 sampled_ns;
	struct pmucount_tally *tally;
	struct hrtimer timer;
} ____cacheline_aligned_in_smp;

struct pmucount_sampler {
	struct pmucount_sampling_plan plan;
	u32 gap_ns;	/* between samples at the frequency; 0 for a fixed period */
	struct pmucount_sampling_state states[];
};

static u64 gained(const struct pmucount_sampling_state *state)
{
	return pmucount_tally_count(state->tally) - state->mark;
}

static __always_inline void arm(struct pmucount_unit *unit, struct pmucount_tally *tally, u32 events)
{
	const struct pmucount_pmu *pmu = &unit->source->pmu;

	/* Another's peek may have read this counter without folding it. */
	tally->counter.raw = tally->last;
	pmucount_rebase(unit, tally, pmu->ops->arm(pmu, &tally->counter, events));
}

/* Nudge the period so that the next gap is nearer the one wanted. This needs no division. */
static __always_inline void steer(struct pmucount_sampling_state *state, u64 now)
{
	const struct pmucount_sampler *sampler = state->sampler;
	u32 wanted = max(sampler->gap_ns, state->shortest_gap_ns), period = state->period;
	u64 since_ns = now - state->sampled_ns;
	u32 gap = upper_32_bits(since_ns) ? U32_MAX : since_ns;

	state->sampled_ns = now;
	if (gap < wanted)
		period += gap < wanted / 2 ? period : period / 16 + 1;
	else if (sampler->gap_ns)
		period -= gap / 2 > wanted ? period / 2 : period / 16;
	else if (likely(period == sampler->plan.period))
		return;
	else if (gap / 4 > wanted)
		period = max(period / 2, sampler->plan.period);
	state->period = min_t(u32, period, PMUCOUNT_MAX_PERIOD);
}

static void report_throttling(struct pmucount_sampling_state *state, u64 now, u64 period)
{
	if (*state->running && period / 2 >= state->reported_period) {
		state->reported_period = min_t(u64, period, U32_MAX);
		pmucount_stream_throttled(&state->sampler->plan, now, period);
	}
}

static __always_inline void record(struct pmucount_sampling_state *state, struct pt_regs *regs,
				   u64 now, u64 events)
{
	/* perf can overflow with nothing counted since the baseline. */
	if (*state->running && events)
		pmucount_stream_sample(&state->sampler->plan, regs, now, events,
				       !state->tally->counter.period);
}

/*
 * The self-test knows what an interrupt takes outside our handler. What it takes
 * inside depends on the call chains, and on the registers, so a fold is timed too.
 */
static noinline void time_recording(struct pmucount_unit *unit,
				    struct pmucount_sampling_state *state, u64 now)
{
	u32 inside_ns = min_t(u64, pmucount_fold(unit) - now, NSEC_PER_MSEC);
	u32 whole_ns = min_t(u32, unit->interrupt_ns, NSEC_PER_MSEC);
	u32 gap_ns = max3(inside_ns * GAPS_PER_RECORDING, whole_ns * GAPS_PER_INTERRUPT,
			  (u32)SHORTEST_GAP_NS) * unit->nr_samplers;

	if (gap_ns > NSEC_PER_MSEC)
		state->samples = 0;	/* if they stay this slow there is no time to lose, so time each */
	/* One slow recording, say with cold caches, can no more than double the limit. */
	state->shortest_gap_ns = min(gap_ns, 2 * state->shortest_gap_ns);
}

/* Interrupts that record nothing can swamp a slow CPU too, so all are timed. */
static __always_inline void pace(struct pmucount_unit *unit, struct pmucount_sampling_state *state,
				 u64 now)
{
	if (unlikely(!(state->samples++ % SAMPLES_PER_TIMING)))
		time_recording(unit, state, now);
}

/* Just after a fold. */
static noinline bool period_is_over(struct pmucount_unit *unit, struct pmucount_tally *tally)
{
	struct pmucount_counter *counter = &tally->counter;

	if (!counter->period)
		return false;
	if (!(unit->source->pmu.flags & PMUCOUNT_VIA_PERF))
		return gained(tally->sampling) >= tally->sampling->period;
	if (!counter->overflowed)
		return false;
	if (counter->lost)
		pmucount_unit_fault(unit, tally, PMUCOUNT_FAULT_LOST);
	counter->lost = false;
	counter->overflowed = false;
	return true;
}

/*
 * @regs is NULL if the interrupt came while the unit was busy, or not at all.
 * @flagged are the counters whose periods are over; with none, a fold has just run.
 */
void pmucount_samplers_overflow(struct pmucount_unit *unit, struct pt_regs *regs, u64 now,
				u32 flagged)
{
	struct pmucount_counter *counter;
	u64 events;

	pmucount_for_each_counter(counter, unit->counters) {
		struct pmucount_tally *tally = pmucount_tally_of(counter);
		struct pmucount_sampling_state *state = tally->sampling;

		if (!(flagged & BIT(counter->index)) && (flagged || !period_is_over(unit, tally)))
			continue;
		steer(state, now);
		/* A short period would end while the unit is still busy, every time. */
		arm(unit, tally, regs ? state->period : max_t(u32, state->period, FIRST_PERIOD));
		events = pmucount_tally_count(tally) - state->mark;
		state->mark += events;
		if (likely(regs))
			record(state, regs, now, events);
		else if (*state->running)
			pmucount_stream_lose(state->sampler->plan.stream);
		pace(unit, state, now);
		if (unlikely(state->period > counter->period) &&
		    state->sampler->gap_ns < state->shortest_gap_ns)
			report_throttling(state, now, state->period);
	}
}

/* Some parts lose an overflow now and then, and the next would be a whole wrap away. */
void pmucount_samplers_revive(struct pmucount_unit *unit)
{
	struct pmucount_counter *counter;

	pmucount_for_each_counter(counter, unit->counters) {
		const struct pmucount_sampling_state *state = pmucount_tally_of(counter)->sampling;

		if (counter->period && gained(state) / 2 > state->period + FIRST_PERIOD)
			WRITE_ONCE(unit->deferred, true);
	}
}

static u32 timer_gap_ns(const struct pmucount_sampling_state *state)
{
	return max_t(u32, state->sampler->gap_ns ?: NSEC_PER_SEC / TIMER_HZ, state->shortest_gap_ns);
}

static enum hrtimer_restart sample_on_timer(struct hrtimer *timer)
{
	struct pmucount_sampling_state *state = container_of(timer, typeof(*state), timer);
	struct pmucount_unit *unit = this_cpu_ptr(&pmucount_units);
	const struct pmucount_sampler *sampler = state->sampler;
	struct pt_regs *regs = get_irq_regs();
	u64 now, events;

	pmucount_unit_enter(unit);
	now = pmucount_fold(unit);
	events = gained(state);
	/* Events of one mode wait for a tick that lands in that mode. */
	if (regs && events >= (sampler->gap_ns ? 1 : state->period) &&
	    state->tally->counter.modes & (user_mode(regs) ? PMUCOUNT_USER : PMUCOUNT_KERNEL)) {
		state->mark += events;
		record(state, regs, now, events);
		if (sampler->gap_ns ? sampler->gap_ns < state->shortest_gap_ns :
				      events / 2 > state->period)
			report_throttling(state, now, events);
	}
	pace(unit, state, now);
	pmucount_unit_leave(unit);
	hrtimer_forward_now(timer, ns_to_ktime(timer_gap_ns(state)));
	return HRTIMER_RESTART;
}

struct pmucount_sampler *pmucount_sampler_create(const struct pmucount_sampling_plan *plan,
						 const struct pmucount_group *group)
{
	struct pmucount_sampler *sampler;
	unsigned int cpu;

	sampler = kvzalloc(struct_size(sampler, states, nr_cpu_ids), GFP_KERNEL);
	if (!sampler)
		return NULL;
	sampler->plan = *plan;
	if (plan->flags & PMUCOUNT_SAMPLE_FREQUENCY)
		sampler->gap_ns = (u32)NSEC_PER_SEC / plan->period;
	for (cpu = 0; cpu < nr_cpu_ids; cpu++) {
		struct pmucount_sampling_state *state = &sampler->states[cpu];

		state->sampler = sampler;
		state->running = &group->shares[cpu].running;
		state->period = FIRST_PERIOD;
		state->shortest_gap_ns = SHORTEST_GAP_NS;
		hrtimer_setup(&state->timer, sample_on_timer, CLOCK_MONOTONIC,
			      HRTIMER_MODE_REL_PINNED_HARD);
	}
	return sampler;
}

/* Before the tally gets its counter. ->period stays 0 where the timer has to do. */
void pmucount_sampler_attach(struct pmucount_sampler *sampler, const struct pmucount_unit *unit,
			     struct pmucount_tally *tally)
{
	struct pmucount_sampling_state *state = &sampler->states[unit->slot];

	state->tally = tally;
	tally->sampling = state;
	if (!sampler->gap_ns)
		state->period = sampler->plan.period;
	if (unit->has_irq)
		tally->counter.period = sampler->gap_ns ? FIRST_PERIOD : sampler->plan.period;
}

/* The counter is new, or has lost its value. */
void pmucount_sampler_resume(struct pmucount_unit *unit, struct pmucount_tally *tally)
{
	struct pmucount_sampling_state *state = tally->sampling;

	tally->counter.overflowed = false;
	if (tally->counter.period)
		arm(unit, tally, state->period - min_t(u64, gained(state), state->period - 1));
	else if (tally->fresh)
		hrtimer_start(&state->timer, ns_to_ktime(timer_gap_ns(state)),
			      HRTIMER_MODE_REL_PINNED_HARD);
}

void pmucount_sampler_stop(struct pmucount_tally *tally)
{
	hrtimer_try_to_cancel(&tally->sampling->timer);	/* it runs here, so it is not running */
}

static void restart_period(void *argument)
{
	struct pmucount_unit *unit = this_cpu_ptr(&pmucount_units);
	struct pmucount_channel *channel = argument;
	struct pmucount_tally *tally = &channel->tallies[unit->slot];

	if (!tally->on)
		return;
	pmucount_unit_enter(unit);
	pmucount_fold(unit);
	pmucount_sampler_attach(channel->sampler, unit, tally);
	tally->sampling->mark = pmucount_tally_count(tally);
	tally->sampling->reported_period = 0;
	pmucount_sampler_resume(unit, tally);
	pmucount_unit_leave(unit);
}

static void change_period(struct pmucount_channel *channel, u32 period)
{
	const struct pmucount_pmu *pmu = &channel->source->pmu;
	unsigned int slot;

	WRITE_ONCE(channel->sampler->plan.period, period);
	pmucount_on_cpus(NULL, restart_period, channel);
	if (pmu->ops->restart)
		pmucount_for_each_slot_of(slot, channel->source)
			if (channel->tallies[slot].on && channel->tallies[slot].counter.period)
				pmu->ops->restart(pmu, &channel->tallies[slot].counter);
}

static void keep_channels(struct pmucount_channel **channels, bool keep)
{
	unsigned int kind;

	for (kind = 0; kind < pmucount_nr_kinds; kind++) {
		if (channels[kind]) {
			channels[kind]->kept = keep;
			pmucount_channel_free_unused(channels[kind]);
		}
	}
}

/*
 * Change a request's fixed period. To or from none, that takes new channels. The old ones
 * give up their counters but are kept, so that going back after a refusal needs no memory.
 */
int pmucount_resample(struct pmucount_group *group, struct pmucount_request *request,
		      const struct pmucount_sampling_plan *plan)
{
	struct pmucount_channel *old[PMUCOUNT_MAX_CPU_KINDS] __uninitialized;
	struct pmucount_sampling_plan old_plan = request->sampling;
	unsigned int kind;
	int err;

	request->sampling = *plan;
	if (request->bound_rank == PMUCOUNT_OFF)
		return 0;
	if (old_plan.stream && plan->stream) {
		for (kind = 0; kind < pmucount_nr_kinds; kind++)
			if (request->channels[kind])
				change_period(request->channels[kind], plan->period);
		return 0;
	}
	memcpy(old, request->channels, sizeof(old));
	keep_channels(old, true);
	pmucount_request_rank(request, PMUCOUNT_OFF);
	pmucount_shares_rebuild(group);
	err = pmucount_group_commit(group);
	if (err) {
		request->sampling = old_plan;
		memcpy(request->channels, old, sizeof(old));
		pmucount_request_rank(request, request->rank);
		pmucount_group_commit(group);
	}
	keep_channels(old, false);
	return err;
}
