// SPDX-License-Identifier: GPL-2.0
/*
 * Counting through the kernel's perf driver, where that owns the PMU. A counter
 * is a pinned per-CPU event, read often enough that no interrupt is needed.
 */
#include <linux/cred.h>
#include <linux/perf_event.h>
#include <linux/sched/task.h>

#include "compat.h"
#include "core/name.h"
#include "cpu.h"
#include "events/perf.h"
#include "perf.h"

#define MAX_PROBED_COUNTERS	16
/* For the event that holds the whole PMU. No ARM part has it, so it shows if perf programs it anew. */
#define PLACEHOLDER_CODE	0xfe
/* MIPS's driver takes 2^32 off its count at a wrap, so only the low half is trusted there and on SPARC. */
#define LONG_COUNTS		(!IS_ENABLED(CONFIG_MIPS) && !IS_ENABLED(CONFIG_SPARC64))

/* In the driver's interrupt the PMU may be stopped, and must not be started. */
static DEFINE_PER_CPU(bool, in_overflow);

/*
 * perf counts an event's samples from tick to tick. An idle CPU has no tick, so
 * any rate would be too high in the end, unless a timer asks for one.
 */
static DEFINE_PER_CPU(struct timer_list, tick_request);

static void tick_came(struct timer_list *timer)
{
}

/* A counter's ->control says whether we have paused it. */
enum { RUNNING, PAUSED };

/* Past perf_event_max_sample_rate, perf stops an event until the next tick. */
static bool is_throttled(const struct perf_event *event)
{
	return event->hw.interrupts == U64_MAX;
}

static noinline bool should_run(const struct pmucount_counter *counter)
{
	while (counter && (counter->lost || counter->control == PAUSED))
		counter = counter->next;
	return counter && !in_nmi() && !__this_cpu_read(in_overflow);
}

/* The events are for this CPU, and interrupts are off, so they stay as they are. */
static enum pmucount_verdict perf_read(const struct pmucount_pmu *pmu,
				       struct pmucount_counter *counters)
{
	struct pmucount_counter *counter = counters;
	bool lossy = false;

	do {
		struct perf_event *event = counter->priv;

		if (likely(event->state == PERF_EVENT_STATE_ACTIVE)) {
			event->pmu->read(event);
			counter->raw = local64_read(&event->count) & (LONG_COUNTS ? U64_MAX : U32_MAX);
		} else {
			counter->lost = true;
		}
		if (unlikely(counter->period) && counter->control == RUNNING && is_throttled(event))
			counter->lost = true;
		lossy |= counter->lost;
		counter = counter->next;
	} while (counter);

	/* perf does not notice when something else stops the PMU, and its counts just freeze. */
	if (pmu->is_running && unlikely(!pmu->is_running()) && should_run(counters))
		return PMUCOUNT_CLOBBERED;
	return lossy ? PMUCOUNT_LOSSY : PMUCOUNT_INTACT;
}

/* As perf's own core does to change a period. Starting writes all of the event's registers. */
static void stop_and_start(struct perf_event *event, bool start)
{
	if (event->state != PERF_EVENT_STATE_ACTIVE || is_throttled(event) || in_nmi() ||
	    __this_cpu_read(in_overflow))
		return;
	event->pmu->pmu_disable(event->pmu);
	event->pmu->stop(event, PERF_EF_UPDATE);
	if (start)
		event->pmu->start(event, PERF_EF_RELOAD);
	event->pmu->pmu_enable(event->pmu);
}

static void perf_pause(const struct pmucount_pmu *pmu, struct pmucount_counter *counter, bool paused)
{
	counter->control = paused ? PAUSED : RUNNING;
	counter->lost |= !paused && is_throttled(counter->priv);
	stop_and_start(counter->priv, !paused);
}

static void perf_repair(const struct pmucount_pmu *pmu, struct pmucount_counter *counters)
{
	struct pmucount_counter *counter;

	pmucount_for_each_counter(counter, counters)
		stop_and_start(counter->priv, counter->control == RUNNING);
}

/* The driver reloads the counter itself, so a new period applies from the next sample but one. */
static void set_period(struct perf_event *event, u32 events)
{
	event->hw.sample_period = events;
}

static u32 perf_arm(const struct pmucount_pmu *pmu, struct pmucount_counter *counter, u32 events)
{
	set_period(counter->priv, events);
	return 0;
}

static void perf_restart(const struct pmucount_pmu *pmu, struct pmucount_counter *counter)
{
	perf_event_period(counter->priv, counter->period);
}

static void perf_overflow(struct perf_event *event, struct perf_sample_data *data,
			  struct pt_regs *regs)
{
	struct pmucount_counter *counter = event->overflow_handler_context;

	if (!in_nmi() && !timer_pending(this_cpu_ptr(&tick_request)))
		mod_timer(this_cpu_ptr(&tick_request), jiffies + 1);
	counter->overflowed = true;
	__this_cpu_write(in_overflow, true);
	pmucount_overflow(regs);
	__this_cpu_write(in_overflow, false);
	/* The core does not throttle an event that nobody is sampling just now. */
	if (counter->overflowed)
		set_period(event, min_t(u64, 2 * event->hw.sample_period, S32_MAX));
}

/* With no @counter, the event counts in all modes and takes no samples. */
static struct perf_event *create_event(int cpu, u32 type, u64 config,
				       struct pmucount_counter *counter, bool enabled)
{
	u8 modes = counter ? counter->modes : PMUCOUNT_ALL_MODES;
	struct perf_event_attr attr = {
		.type = type,
		.size = sizeof(attr),
		.config = config,
		.sample_period = counter ? counter->period : 0,
		.pinned = 1,
		.exclusive = counter && counter->index == PMUCOUNT_WHOLE_PMU,
		.disabled = !enabled,
		.exclude_user = !(modes & PMUCOUNT_USER),
		.exclude_kernel = !(modes & PMUCOUNT_KERNEL),
		/* On MIPS, this bit stands for supervisor mode. */
		.exclude_hv = !(modes & PMUCOUNT_SUPERVISOR),
	};
	perf_overflow_handler_t handler = attr.sample_period ? perf_overflow : NULL;
	/* The event serves all our users, so the rights of the one who asks first do not matter. */
	const struct cred *kernel = get_task_cred(&init_task), *caller = override_creds(kernel);
	struct perf_event *event = perf_event_create_kernel_counter(&attr, cpu, NULL, handler, counter);

	/* Apple's driver cannot count in guests, and takes only events that say so. */
	if (PTR_ERR_OR_ZERO(event) == -EOPNOTSUPP) {
		attr.exclude_guest = 1;
		event = perf_event_create_kernel_counter(&attr, cpu, NULL, handler, counter);
	}
	revert_creds(caller);
	put_cred(kernel);
	return event;
}

static struct perf_event *create_generic(int cpu, u32 code, struct pmucount_counter *counter,
					 bool enabled)
{
	if (code & PMUCOUNT_PERF_CACHE)
		return create_event(cpu, PERF_TYPE_HW_CACHE, pmucount_perf_cache_config(code), counter,
				    enabled);
	return create_event(cpu, PERF_TYPE_HARDWARE, code, counter, enabled);
}

/* Creation succeeds with no counter free, and the event then goes to the error state. */
static int check_active(struct perf_event *event)
{
	if (IS_ERR(event))
		return PTR_ERR(event);
	if (READ_ONCE(event->state) == PERF_EVENT_STATE_ACTIVE)
		return 0;
	perf_event_release_kernel(event);
	return -EBUSY;
}

static struct perf_event *create_for(const struct pmucount_pmu *pmu, int cpu,
				     struct pmucount_counter *counter, bool enabled)
{
	if (counter->index == PMUCOUNT_WHOLE_PMU)
		return create_event(cpu, PERF_TYPE_RAW, PLACEHOLDER_CODE, counter, enabled);
	/* A CPU of the same kind that is driven directly may offer more than perf does. */
	if (counter->index == PMUCOUNT_CYCLE_COUNTER)
		return counter->code & PMUCOUNT_CODE_NAME_ONLY ? ERR_PTR(-EOPNOTSUPP) :
		       create_generic(cpu, PERF_COUNT_HW_CPU_CYCLES, counter, enabled);
	if (counter->code & PMUCOUNT_CODE_NAME_ONLY)
		return create_generic(cpu, (u16)counter->code, counter, enabled);
	return create_event(cpu, pmu->perf_type,
			    pmu->perf_config ? pmu->perf_config(pmu, counter) : counter->code, counter,
			    enabled);
}

static int perf_claim(const struct pmucount_pmu *pmu, int cpu, struct pmucount_counter *counter)
{
	counter->control = RUNNING;
	counter->priv = create_for(pmu, cpu, counter, true);
	return check_active(counter->priv);
}

/* Returns the errno of creating it. */
static int discard(struct perf_event *event)
{
	if (!IS_ERR(event))
		perf_event_release_kernel(event);
	return PTR_ERR_OR_ZERO(event);
}

static int perf_check(const struct pmucount_pmu *pmu, int cpu, struct pmucount_counter *counter)
{
	return discard(create_for(pmu, cpu, counter, false));
}

static void perf_release(const struct pmucount_pmu *pmu, struct pmucount_counter *counter)
{
	struct perf_event *event = counter->priv;
	int cpu = event->cpu;

	perf_event_release_kernel(event);
	if (counter->period)
		timer_delete_sync(per_cpu_ptr(&tick_request, cpu));
}

static void perf_grant(const struct pmucount_pmu *pmu, enum pmucount_access access)
{
	pmu->direct_ops->grant(pmu, access);
}

#define COUNTING_OPS \
	.arm = perf_arm, .pause = perf_pause, .restart = perf_restart, .repair = perf_repair, \
	.check = perf_check, .read = perf_read, .claim = perf_claim, .release = perf_release

static const struct pmucount_ops perf_ops = { COUNTING_OPS };
static const struct pmucount_ops granting_ops = { COUNTING_OPS, .grant = perf_grant };

static int try_event(u32 code, u8 modes)
{
	return discard(create_generic(raw_smp_processor_id(), code,
				      &(struct pmucount_counter){ .modes = modes }, false));
}

/* Only two errors say that there is no driver. After any other, keep off the registers. */
static int find_driver(void)
{
	int err = try_event(PERF_COUNT_HW_CPU_CYCLES, PMUCOUNT_ALL_MODES);

	if (err == -ENOENT || err == -ENODEV)
		return -ENODEV;
	return err == -ENOMEM ? err : 0;
}

/* Each kind of core in a hybrid x86 has a driver of its own, with its own raw codes. */
static void name_after_driver(struct pmucount_pmu *pmu)
{
	struct perf_event *event = create_generic(raw_smp_processor_id(), PERF_COUNT_HW_CPU_CYCLES, NULL, false);

	if (!IS_ERR(event) && event->pmu->name && strstarts(event->pmu->name, "cpu_")) {
		pmu->name = event->pmu->name;
		pmu->perf_type = event->pmu->type;
	}
	discard(event);
}

/* perf does not tell how many counters it has, so see how many events fit. */
static unsigned int count_counters(const struct pmucount_event *event)
{
	struct perf_event *held[MAX_PROBED_COUNTERS];
	unsigned int count, i;

	for (count = 0; count < ARRAY_SIZE(held); count++) {
		held[count] = create_generic(raw_smp_processor_id(), event->code, NULL, true);
		if (check_active(held[count]))
			break;
	}
	for (i = 0; i < count; i++)
		perf_event_release_kernel(held[i]);
	return max(count, 1U);
}

static bool usable(const struct pmucount_pmu *pmu, const struct pmucount_event *event, bool generic)
{
	if (!generic)
		return !(event->flags & PMUCOUNT_EVENT_NAME_ONLY);
	if (event->code == PERF_COUNT_HW_CPU_CYCLES && pmu->flags & PMUCOUNT_PERF_LACKS_CYCLES)
		return false;
	return !try_event(event->code, PMUCOUNT_ALL_MODES);
}

bool pmucount_perf_may_be_bound(void)
{
	return find_driver() != -ENODEV;
}

/**
 * pmucount_perf_adopt() - count through perf, if its driver has this CPU's PMU
 * @pmu: as much as the CPU's own back end could describe
 * @room: as for pmucount_probe_cpu(); @pmu's events may be there already
 *
 * Return: 0 if it has, and @pmu has been changed to suit; -ENODEV if not; or
 * -ENOMEM if there is no telling.
 */
int pmucount_perf_adopt(struct pmucount_pmu *pmu, struct pmucount_table_room *room)
{
	bool generic = !pmu->table.events;
	struct pmucount_event *rows = room->rows;
	const struct pmucount_event *event;
	unsigned int count = 0;
	int err = find_driver();

	if (err)
		return err;
	if (generic)
		pmu->table = pmucount_perf_table;
	pmucount_for_each_event(event, &pmu->table)
		if (count < ARRAY_SIZE(room->rows) && usable(pmu, event, generic))
			rows[count++] = *event;
	pmu->table.events = rows;
	pmu->table.nr_events = count;

	pmu->perf_type = PERF_TYPE_RAW;
	if (generic) {
		pmu->name = pmu->name ?: "perf";
		if (IS_ENABLED(CONFIG_X86))
			name_after_driver(pmu);
		/* Cycles and instructions, which come first, may have fixed counters besides. */
		pmu->nr_counters = count ? count_counters(&rows[min(count, 4U) - 1]) : 1;
		pmu->max_code = PMUCOUNT_CODE_NAME_ONLY - 1;
		pmu->width = pmu->width ?: 64;
		/* ARM11 and XScale have no filter. */
		pmu->modes = count && try_event(rows->code, PMUCOUNT_USER) ? 0 :
			     PMUCOUNT_USER | PMUCOUNT_KERNEL;
		pmu->flags &= ~PMUCOUNT_HAS_CYCLE_COUNTER;
		pmu->perf_config = NULL;
	}
	timer_setup(raw_cpu_ptr(&tick_request), tick_came, TIMER_PINNED);
	pmu->direct_ops = generic ? NULL : pmu->ops;
	pmu->direct_flags = pmu->flags;
	/* Borrowed registers must take every code that perf's driver does, and Krait's would not. */
	pmu->ops = pmu->direct_ops && pmu->direct_ops->watch && pmu->max_code <= U16_MAX ?
		   &granting_ops : &perf_ops;
	pmu->flags &= ~(PMUCOUNT_WIDE_CYCLE_COUNTER | PMUCOUNT_GRANT_WRITES);
	pmu->flags |= PMUCOUNT_VIA_PERF;
	if (LONG_COUNTS)
		pmu->flags |= PMUCOUNT_LONG_COUNTS;
	return 0;
}
