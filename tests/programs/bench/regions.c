// SPDX-License-Identifier: GPL-2.0
/* The rows for a region: pmucount_begin() and pmucount_end(), against two of perf's reads. */
#include <sys/mman.h>

#include <libpmucount.h>

#include "../../../src/tool/lib/compiler.h"
#include "bench.h"

static struct pmucount *counters;

static void open_library(unsigned int flags, enum pmucount_method method)
{
	counters = pmucount_open(event_list(size), flags);
	if (!counters || pmucount_method(counters) != method)
		errx(1, "%s", counters ? pmucount_describe(counters) : pmucount_error());
}

static void open_registers(void)
{
	open_library(PMUCOUNT_OPEN_USER_ACCESS, PMUCOUNT_METHOD_REGISTERS);
}

void open_thread(void)
{
	open_library(0, PMUCOUNT_METHOD_THREAD);
}

void close_library(void)
{
	pmucount_close(counters);
}

static void time_region(void)
{
	static struct pmucount_reading readings[PMUCOUNT_MAX_EVENTS];

	pmucount_begin(counters);
	pmucount_end(counters, readings);
}

void perf_open_thread(void)
{
	perf_open(size, 0, 0);
}

/* perf's side is one read, and a region takes two. */
static double twice(operation *run)
{
	return instructions(run) * (run == time_region ? 1 : 2);
}

#ifdef __aarch64__
/* In config1: a 64-bit counter, and access from user mode. */
enum { LONG_AND_READABLE = 3, CYCLE_COUNTER_INDEX = 32 };

static const struct perf_event_mmap_page *perf_page;

/* The protocol of perf_event_open(2), at its cheapest: for one event that is known to be cycles. */
static __noinline uint64_t perf_total(const struct perf_event_mmap_page *page)
{
	uint32_t sequence, unused_bits;
	uint64_t total;
	int64_t raw;

	do {
		sequence = page->lock;
		__atomic_signal_fence(__ATOMIC_SEQ_CST);
		if (!page->cap_user_rdpmc || page->index != CYCLE_COUNTER_INDEX)
			errx(1, "perf grants no read of the cycle counter");
		asm volatile("mrs %0, pmccntr_el0" : "=r" (raw));
		unused_bits = 64 - page->pmc_width;
		total = page->offset + (raw << unused_bits >> unused_bits);
		__atomic_signal_fence(__ATOMIC_SEQ_CST);
	} while (page->lock != sequence);
	return total;
}

static void perf_map_cycles(void)
{
	struct perf_event_attr attr = { .config = PERF_COUNT_HW_CPU_CYCLES, .config1 = LONG_AND_READABLE };

	write_text("/proc/sys/kernel/perf_user_access", "1");
	perf_page = mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, open_perf_event(attr, 0, -1, -1), 0);
	must(perf_page == MAP_FAILED ? -1 : 0, "mmap");
}

static void perf_time_region(void)
{
	uint64_t start = perf_total(perf_page);

	start = perf_total(perf_page) - start;
	memcpy(buffer, &start, sizeof(start));
}
#else
#define perf_map_cycles		NULL
#define perf_time_region	NULL
#endif

const struct row region_rows[] = {
	{ "user-region", { perf_open_thread, perf_read }, { open_registers, time_region }, twice },
	{ "thread-region", { perf_open_thread, perf_read }, { open_thread, time_region }, twice },
	{ "mapped-region", { perf_map_cycles, perf_time_region }, { open_registers, time_region },
	  instructions },
	{ }
};
