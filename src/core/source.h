/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCOUNT_SOURCE_H
#define PMUCOUNT_SOURCE_H

#include <linux/cpumask.h>
#include <linux/list.h>
#include <linux/workqueue.h>
#include <pmucount/backend.h>

struct pmucount_table_room;

#define PMUCOUNT_MAX_CPU_KINDS	8

/* Per-CPU arrays have one more slot at the end, which stands for all devices. */
#define PMUCOUNT_DEVICE_SLOT	nr_cpu_ids
#define PMUCOUNT_SLOTS		(nr_cpu_ids + 1)

/* for_each_possible_cpu(), without a call at each step. */
#define pmucount_for_each_cpu(cpu)				\
	for ((cpu) = 0; (cpu) < nr_cpu_ids; (cpu)++)		\
		if (cpu_possible(cpu))

/**
 * struct pmucount_source - a PMU entry: the CPUs of one kind, or one device
 * @node: in pmucount_sources, CPUs first
 * @channels: what it is asked to count, those that have waited longest first
 * @device: a device's one unit; NULL for CPUs
 * @kind: its index among the CPU entries; 0 for a device
 * @changed: its channels need to be placed again
 * @has_unused: some have lost their users, and need only be freed
 * @error: what the observer said when it was added
 * @owner: the only group that may count on it, or NULL
 * @observer_data: the observer's own
 * @wrap_ns: the shortest time in which a count can go all the way round
 * @period_ns: time between folds
 * @turn_ns: time between turns, while some channels wait for one; else 0
 * @pmu: its description
 * @work: takes turns, and folds a device
 * @cpus: the CPUs found to be of this kind, online or not
 *
 * All of it is guarded by pmucount_lock.
 */
struct pmucount_source {
	struct list_head node;
	struct list_head channels;
	struct pmucount_unit *device;
	u8 kind;
	bool changed;
	bool has_unused;
	int error;
	struct pmucount_group *owner;
	void *observer_data;
	u64 wrap_ns;
	u32 period_ns;
	u32 turn_ns;
	struct pmucount_pmu pmu;
	struct delayed_work work;
	struct cpumask cpus;
};

/**
 * struct pmucount_platform - what the core is plugged into
 * @probe: see pmucount_probe_cpu()
 * @source_added: called under pmucount_lock
 * @source_removed: called without it, before the source is freed, even if adding failed
 */
struct pmucount_platform {
	const char *(*probe)(struct pmucount_pmu *pmu, struct pmucount_table_room *room);
	int (*source_added)(struct pmucount_source *source);
	void (*source_removed)(struct pmucount_source *source);
};

extern const struct pmucount_platform *pmucount_platform;
extern struct list_head pmucount_sources;
/* No source has had a ->kind this high. */
extern unsigned int pmucount_nr_kinds;

#define pmucount_for_each_source(source) list_for_each_entry(source, &pmucount_sources, node)

struct pmucount_source *pmucount_source_create(const struct pmucount_pmu *pmu, int cpu);
struct pmucount_source *pmucount_source_add_device(const struct pmucount_pmu *pmu);
void pmucount_source_remove(struct pmucount_source *source);
unsigned int pmucount_source_next_slot(const struct pmucount_source *source, int slot);

#define pmucount_for_each_slot_of(slot, source)					\
	for ((slot) = pmucount_source_next_slot(source, -1); (slot) < PMUCOUNT_SLOTS;	\
	     (slot) = pmucount_source_next_slot(source, slot))

#endif
