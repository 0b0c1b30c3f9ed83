/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_TASK_H
#define PMC_TASK_H

#include <linux/xarray.h>

#include "grant.h"
#include "user.h"

/**
 * struct pmc_family - the tasks that a set counts. Zeroed, there are none
 * @set: that set
 * @visits: one for each CPU
 * @first: the task that it began with
 * @flags: PMUCOUNT_SCOPE_*
 * @user: who asked. A restricted one may see only tasks that are theirs to trace
 * @grant: their user access
 * @events: where perf follows them, its event for each first thread, by pid
 * @node: among those that a timer follows, which alone has what comes after
 * @since_ns: when it began
 * @exec_id: how many execs @first had made by then
 * @group: its process group then
 * @evidence: the intervals that were counted, less the gaps
 */
struct pmc_family {
	struct pmc_set *set;
	struct pmc_visit __percpu *visits;
	struct task_struct *first;
	u32 flags;
	struct pmc_user *user;
	struct pmc_grant grant;
#ifdef CONFIG_PMUCOUNT_PERF_HOOK
	struct xarray events;
#endif
#ifdef CONFIG_PMUCOUNT_NO_HOOK
	struct list_head node;
	u64 since_ns;
	u64 exec_id;
	struct pid *group;
	atomic64_t evidence;
#endif
};

#if !defined(CONFIG_PMUCOUNT_PERF_HOOK) && !defined(CONFIG_PMUCOUNT_NO_HOOK)
/* A family on one CPU. */
struct pmc_visit {
	struct pmc_visit *next;		/* among the families of the task that runs there */
	struct pmc_family *family;
	struct pmc_span *span;
	bool wanted;			/* during a switch: the next task is one of them */
};
#endif

/* Whichever of task*.c suits the kernel. These sleep, and must not hold pmucount_lock. */
int pmc_family_begin(struct pmc_family *family, struct pmc_set *set, struct task_struct *task,
		     u32 flags);
void pmc_family_end(struct pmc_family *family);
void pmc_tasks_exit(void);

/* What the kernel's hooks report. */
struct pmc_task_ops {
	void (*switched)(struct task_struct *next);	/* with interrupts off */
	void (*fork)(struct task_struct *child);
	void (*exec)(bool secret);			/* @secret: only root may watch the new program */
	void (*forget)(struct task_struct *stillborn);
};

/* Whichever of hooks_*.c suits the kernel. */
int pmc_hooks_attach(const struct pmc_task_ops *ops);
void pmc_hooks_detach(void);

#endif
