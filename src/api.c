// SPDX-License-Identifier: GPL-2.0
/* The interface for other modules. */
#include <linux/export.h>
#include <linux/slab.h>
#include <pmucount/kernel.h>

#include "core/cpu.h"
#include "fs/file.h"

struct pmucount_claim {
	struct pmc_set *set;
	unsigned int rows;
};

static int start(struct pmc_set *set, const char *list)
{
	const struct pmc_event *event;
	int err;

	pmc_set_scope(set, cpu_possible_mask, PMC_EACH_CPU);
	err = pmc_set_add(set, list, strlen(list), &(struct pmc_terms){ .pinned = true });
	pmc_for_each_event(event, set)
		if (event->device)
			return pmucount_refuse(-EINVAL, "a driver can only claim the CPUs' events");
	return err ?: pmc_set_switch(set, true);
}

/**
 * pmucount_claim() - start counting on every CPU. Sleeps
 * @events: a list, as for the file "select". They never take turns
 *
 * Return: the claim, or an ERR_PTR(); then the file "error" says why.
 */
struct pmucount_claim *pmucount_claim(const char *events)
{
	struct pmucount_claim *claim = kmalloc(sizeof(*claim), GFP_KERNEL);
	struct pmc_set *set;
	int err;

	mutex_lock(&pmucount_lock);
	set = claim ? pmc_set_create(NULL) : NULL;
	err = set ? start(set, events) : pmucount_no_memory();
	pmc_report(NULL, err);
	if (!err)
		*claim = (struct pmucount_claim){ set, pmc_nr_rows(set) };
	else if (set)
		pmc_set_destroy(set);
	mutex_unlock(&pmucount_lock);
	if (!err)
		return claim;
	kfree(claim);
	return ERR_PTR(err);
}
EXPORT_SYMBOL_GPL(pmucount_claim);

/**
 * pmucount_read() - get the calling CPU's totals, from any context
 * @claim: from pmucount_claim()
 * @readings: gets one for each event, in the list's order
 * @room: how many it can hold
 *
 * Return: how many events there are; -EINVAL if they do not fit; or -EAGAIN if
 * the CPU is coming up or going down, or an NMI has interrupted pmucount itself.
 */
int pmucount_read(struct pmucount_claim *claim, struct pmucount_reading *readings,
		  unsigned int room)
{
	if (room < claim->rows)
		return -EINVAL;
	return claim->rows ? pmc_read_local(claim->set, readings, room) : 0;
}
EXPORT_SYMBOL_GPL(pmucount_read);

/**
 * pmucount_release() - stop counting. Sleeps
 * @claim: from pmucount_claim(); no pmucount_read() of it may be under way
 */
void pmucount_release(struct pmucount_claim *claim)
{
	mutex_lock(&pmucount_lock);
	pmc_set_destroy(claim->set);
	mutex_unlock(&pmucount_lock);
	kfree(claim);
}
EXPORT_SYMBOL_GPL(pmucount_release);

/**
 * pmucount_register_source() - add a device's counters
 * @pmu: their description
 *
 * Return: the source, or an ERR_PTR().
 */
struct pmucount_source *pmucount_register_source(const struct pmucount_pmu *pmu)
{
	return (struct pmucount_source *)pmc_add_device(pmu);
}
EXPORT_SYMBOL_GPL(pmucount_register_source);

/**
 * pmucount_unregister_source() - remove a source; none of its operations runs afterwards
 * @source: from pmucount_register_source()
 */
void pmucount_unregister_source(struct pmucount_source *source)
{
	pmc_remove_pmu((struct pmc_pmu *)source);
}
EXPORT_SYMBOL_GPL(pmucount_unregister_source);
