// SPDX-License-Identifier: GPL-2.0
/* What must hold, whatever the other processes are doing. */
#include <stdarg.h>

#include "torture.h"

struct place place = { .operation = "loading and unloading" };

/* It will be killed at any moment, so its parent keeps the shared counts for it. */
bool is_victim;

void fail(const char *format, ...)
{
	va_list args;

	printf("# FAILED at seed %u, round %u, worker %u, step %u, %s: ", place.seed, place.round,
	       place.worker, place.step, place.operation);
	va_start(args, format);
	vprintf(format, args);
	va_end(args);
	putchar('\n');
	_exit(1);
}

long require(long result, const char *what)
{
	if (result < 0)
		fail("%s: %s", what, strerror(errno));
	return result;
}

/* A sound request may meet a conflict or a limit, but nothing else. */
bool accepted(long result, const char *what)
{
	static const int conflicts[] = {
		EBUSY, EINVAL, E2BIG, EOPNOTSUPP, ENOBUFS, ESRCH, EAGAIN, EIO, EMSGSIZE,
	};

	for (size_t i = 0; result < 0 && i < ARRAY_SIZE(conflicts); i++)
		if (errno == conflicts[i])
			return false;
	require(result, what);
	return true;
}

void refused(long result, const char *what)
{
	if (result >= 0)
		fail("%s was accepted", what);
}

void begin(struct activity *activity, unsigned int count)
{
	if (!is_victim)
		activity->begun += count;
}

void end(struct activity *activity, unsigned int count)
{
	if (!is_victim)
		activity->ended += count;
}

/* @ended is what activity->ended was then. */
bool quiet_since(struct activity *activity, unsigned int ended)
{
	return activity->begun == ended;
}

static bool is_count(const struct pmucount_reading *reading)
{
	return reading->state <= PMUCOUNT_APPROXIMATE || reading->state == PMUCOUNT_INCOMPLETE;
}

/* Nothing has zeroed these since @last, which they then replace. Only an estimate may fall. */
void compare_totals(struct pmucount_reading *last, const struct pmucount_reading *now,
		    unsigned int count)
{
	unsigned int compared = 0;

	for (unsigned int i = 0; i < count; i++) {
		if (now[i].state >= PMUCOUNT_DEAD)
			fail("row %u has state %u", i, now[i].state);
		/* A meter whose CPUs have all been offline waits for one, and has missed nothing. */
		if (last[i].state >= PMUCOUNT_ESTIMATED && now[i].state < PMUCOUNT_ESTIMATED &&
		    (last[i].state != PMUCOUNT_WAITING || machine.cpus == 1))
			fail("row %u has gone from state %u back to exact", i, last[i].state);
		if (is_count(&last[i]) && is_count(&now[i])) {
			if (now[i].total < last[i].total)
				fail("row %u has fallen from %llu to %llu", i,
				     (unsigned long long)last[i].total, (unsigned long long)now[i].total);
			compared++;
		}
		last[i] = now[i];
	}
	shared->totals_compared += compared;
}

/* With the time suspended, in some of which perf's counters run. */
uint64_t uptime_ns(void)
{
	struct timespec time;

	clock_gettime(CLOCK_BOOTTIME, &time);
	return time.tv_sec * 1000000000ULL + time.tv_nsec;
}

/* No guest has more than one event a nanosecond on a CPU, so this finds a false wrap. */
void check_rate(const struct pmucount_reading *readings, unsigned int count, uint64_t since_ns)
{
	uint64_t most = (uptime_ns() - since_ns + 20000000) * machine.cpus;

	for (unsigned int i = 0; this_round.checks_totals && i < count; i++)
		if (is_count(&readings[i]) && readings[i].total > most)
			fail("row %u has %llu, but there was time for only %llu", i,
			     (unsigned long long)readings[i].total, (unsigned long long)most);
}

void check_samples(const char *records, long size)
{
	uint64_t latest[MAX_CPUS] = {};
	struct pmucount_sample sample;

	for (long at = 0; at < size; at += sample.size) {
		memcpy(&sample, records + at, sizeof(sample));
		if (sample.size != sizeof(sample) + 8 * (sample.kernel_frames + sample.user_frames) ||
		    (long)sample.size > size - at || sample.type > PMUCOUNT_SAMPLE_THROTTLED ||
		    sample.cpu >= machine.cpus || !sample.period)
			fail("a sample has size %u, type %u, CPU %u and period %llu", sample.size,
			     sample.type, sample.cpu, (unsigned long long)sample.period);
		if (sample.time_ns < latest[sample.cpu])
			fail("CPU %u's samples are out of order", sample.cpu);
		latest[sample.cpu] = sample.time_ns;
		shared->records++;
	}
}
