// SPDX-License-Identifier: GPL-2.0
/* The list of PMU entries. */
#include <linux/math64.h>
#include <linux/slab.h>

#include "channel.h"
#include "group.h"

/* The timer may be three periods late before a wrap can be missed. */
#define FOLDS_PER_WRAP	4

const struct pmucount_platform *pmucount_platform;
LIST_HEAD(pmucount_sources);
unsigned int pmucount_nr_kinds;

unsigned int pmucount_source_next_slot(const struct pmucount_source *source, int slot)
{
	unsigned int next;

	if (source->device)
		return slot < 0 ? PMUCOUNT_DEVICE_SLOT : PMUCOUNT_SLOTS;
	for (next = slot + 1; next < nr_cpu_ids; next++)
		if (cpumask_test_cpu(next, &source->cpus))
			return next;
	return PMUCOUNT_SLOTS;
}

static void derive_periods(struct pmucount_source *source)
{
	const struct pmucount_pmu *pmu = &source->pmu;
	u64 wrap_ns = U64_MAX;

	/* A wider count may have a 32-bit register behind it, so fold as often for that. */
	if (pmu->table.max_mhz)
		wrap_ns = div_u64(BIT_ULL(min_t(u8, pmu->width, 32)) * NSEC_PER_USEC,
				  pmu->table.max_mhz);
	source->wrap_ns = wrap_ns;
	source->period_ns = min_t(u64, wrap_ns / FOLDS_PER_WRAP, NSEC_PER_SEC);
}

static const char *copy_text(char **to, const char *text)
{
	char *copy = *to;

	if (!text)
		return NULL;
	*to += sprintf(copy, "%s", text) + 1;
	return copy;
}

/* Give @pmu rows of its own, followed by their names, its name and its manual's. */
static bool copy_table(struct pmucount_pmu *pmu)
{
	size_t size = strlen(pmu->name) + strlen(pmu->table.manual ?: "") + 2;
	const struct pmucount_event *event;
	struct pmucount_event *rows, *row;
	char *text;

	pmucount_for_each_event(event, &pmu->table)
		size += sizeof(*event) + strlen(event->name) + 1;
	rows = kmalloc(size, GFP_KERNEL);
	if (!rows)
		return false;
	row = rows;
	text = (char *)(rows + pmu->table.nr_events);
	pmucount_for_each_event(event, &pmu->table) {
		*row = *event;
		row++->name = copy_text(&text, event->name);
	}
	pmu->table.events = rows;
	pmu->table.manual = copy_text(&text, pmu->table.manual);
	pmu->name = copy_text(&text, pmu->name);
	return true;
}

/*
 * @cpu is the first CPU of this kind, or -1 for a device. If the observer fails,
 * the source works all the same, with ->error set: undoing needs the lock dropped.
 */
struct pmucount_source *pmucount_source_create(const struct pmucount_pmu *pmu, int cpu)
{
	struct pmucount_source *source, *next;
	unsigned int kind = 0;

	lockdep_assert_held(&pmucount_lock);
	/* Find its place: CPUs come before devices. */
	pmucount_for_each_source(next) {
		if (cpu >= 0 && next->device)
			break;
		kind += cpu >= 0;
	}
	if (kind == PMUCOUNT_MAX_CPU_KINDS)
		return ERR_PTR(-ENODEV);

	source = kzalloc(sizeof(*source) + (cpu < 0 ? sizeof(*source->device) : 0), GFP_KERNEL);
	if (source)
		source->pmu = *pmu;
	if (!source || !copy_table(&source->pmu)) {
		kfree(source);
		return ERR_PTR(-ENOMEM);
	}
	source->kind = kind;
	derive_periods(source);
	pmucount_channels_init(source);
	if (cpu < 0) {
		source->device = (void *)(source + 1);
		pmucount_unit_init(source->device, source, PMUCOUNT_DEVICE_SLOT);
		source->device->online = true;
	} else {
		__cpumask_set_cpu(cpu, &source->cpus);
	}

	pmucount_nr_kinds = max(pmucount_nr_kinds, kind + 1);
	list_add_tail(&source->node, &next->node);
	source->error = pmucount_platform->source_added(source);
	return source;
}

static bool valid_device(const struct pmucount_pmu *pmu)
{
	bool fixed = pmu->flags & PMUCOUNT_FIXED_EVENTS;

	return pmu->name && pmu->ops && pmu->ops->read && !pmu->ops->claim == !pmu->ops->release &&
	       pmu->width && pmu->width <= 64 && pmu->nr_counters <= PMUCOUNT_CYCLE_COUNTER &&
	       fixed == !pmu->nr_counters;
}

/* This and the next take pmucount_lock themselves. */
struct pmucount_source *pmucount_source_add_device(const struct pmucount_pmu *pmu)
{
	struct pmucount_source *source;
	int err;

	if (!valid_device(pmu))
		return ERR_PTR(-EINVAL);
	mutex_lock(&pmucount_lock);
	source = pmucount_source_create(pmu, -1);
	mutex_unlock(&pmucount_lock);
	err = PTR_ERR_OR_ZERO(source);
	if (!err && source->error) {
		err = source->error;
		pmucount_source_remove(source);
	}
	return err ? ERR_PTR(err) : source;
}

void pmucount_source_remove(struct pmucount_source *source)
{
	unsigned int cpu;

	pmucount_platform->source_removed(source);

	mutex_lock(&pmucount_lock);
	pmucount_groups_forget(source);
	list_del(&source->node);
	for_each_cpu(cpu, &source->cpus)
		per_cpu(pmucount_units, cpu).source = NULL;
	mutex_unlock(&pmucount_lock);

	cancel_delayed_work_sync(&source->work);
	kfree(source->pmu.table.events);
	kfree(source);
}
