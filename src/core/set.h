/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMC_SET_H
#define PMC_SET_H

#include <linux/seqlock.h>

#include "pmu.h"

/**
 * struct pmc_figures - what an event has counted on one bank
 * @count: before scaling
 * @enabled_ns: the time for which it should have counted
 * @missed_ns: the part of that without a register
 * @fault: the worst enum pmc_fault in that time
 */
struct pmc_figures {
	u64 count;
	u64 enabled_ns;
	u64 missed_ns;
	u8 fault;
};

/**
 * struct pmc_slot - an event on one bank
 * @next: in its span
 * @tally: what it counts there; NULL if nothing
 * @event: the event
 * @live: its figures, without the time that its span holds. While that runs, the
 *	count is less the tally's, and so an offset that stays the same
 * @missed_ns: the tally's, when gaps were last noted in @live
 * @seen: its figures at the last sync or gather; they change only under pmucount_lock
 */
struct pmc_slot {
	struct pmc_slot *next;
	struct pmc_tally *tally;
	const struct pmc_event *event;
	struct pmc_figures live;
	u64 missed_ns;
	struct pmc_figures seen;
};

/**
 * struct pmc_span - a set's slots on one bank, which start and stop together
 * @slots: those that have a tally, in the set's order
 * @running: they count now
 * @enabled: the set is started, and the bank is online and in its scope
 * @open: the gate, if the set has one, lets them count
 * @stale: they have run since they were last seen
 * @local_rows: how many they are, if they are all the set's rows and no other bank can
 *	count while they run; else 0
 * @flawless_at: while the bank's ->flaws is this, none of them has a gap or a fault
 * @since_ns: when they started to run
 * @ran_ns: for how long they had run before that, since they were linked
 */
struct pmc_span {
	struct pmc_slot *slots;
	bool running;
	bool enabled;
	bool open;
	bool stale;
	unsigned int local_rows;
	unsigned long flawless_at;
	u64 since_ns;
	u64 ran_ns;
};

/**
 * struct pmc_terms - what an event's owner decides, beside its text
 * @pmu: the only PMU that it may be on; NULL leaves that to the text
 * @index: the register that it must be on; without @pmu, 0 leaves that to the text too
 * @key: a folder's key, or 0. Events are kept in this order
 * @pinned: it never takes turns, so a gap makes it incomplete
 * @restricted: it may count only user mode, on CPUs
 * @watcher: for its counters, or NULL
 */
struct pmc_terms {
	struct pmc_pmu *pmu;
	unsigned int index;
	u32 key;
	bool pinned;
	bool restricted;
	const struct pmc_watcher *watcher;
};

/**
 * struct pmc_event - what a user has asked for: a row, unless it is idle or spare
 * @node: in its set
 * @set: its set
 * @slots: one for each bank
 * @stand_in: the event that is counted, if that is only a near match
 * @terms: its owner's. Here ->pmu is NULL only for an event of all CPUs
 * @priority: an enum pmc_priority, for while its set is started
 * @pending: the writer that added it may yet take it back
 * @dropped: it is about to be freed
 * @group: shared by events that take their turns together; else 0
 * @device: its device's bank; NULL if it is for CPUs
 * @span: there; each of a device's events has its own
 * @holds: by the PMU's kind
 * @spec: its text, whole and taken apart
 */
struct pmc_event {
	struct list_head node;
	struct pmc_set *set;
	struct pmc_slot __percpu *slots;
	const char *stand_in;
	struct pmc_terms terms;
	u8 priority;
	bool pending;
	bool dropped;
	u32 group;
	struct pmc_bank *device;
	struct pmc_span span;
	struct pmc_hold holds[PMC_MAX_CPU_KINDS];
	struct pmucount_spec spec;
};

/* The kernel tells of every task switch, which user access needs. */
#define PMC_HAS_SWITCH_HOOK	(IS_ENABLED(CONFIG_ARM) || IS_ENABLED(CONFIG_TRACEPOINTS))

/* What a set's totals are of. */
enum pmc_reach {
	PMC_CPUS,	/* everything on its CPUs */
	PMC_EACH_CPU,	/* the same, but each CPU reads only its own part */
	PMC_GATED,	/* what runs while its owner opens a CPU's gate */
	PMC_ONE_GATE,	/* the same, with never more than one gate open */
};

/**
 * struct pmc_set - events that start, stop and are read together
 * @spans: one for each CPU
 * @syncing: odd while the spans are being changed
 * @doubt: an enum pmucount_state that no total can be better than
 * @reach: an enum pmc_reach
 * @started: its switch
 * @node: in pmc_sets
 * @events: in the order of their rows
 * @owner: sets with one owner do not shut each other out; see pmc_reserve()
 * @edition: changes whenever its rows may have
 * @lists: how many writers have written a list
 * @writer: the one that may still take its list back, or NULL
 * @cpus: its scope
 */
struct pmc_set {
	struct pmc_span __percpu *spans;
	seqcount_t syncing;
	u8 doubt;
	u8 reach;
	bool started;
	struct list_head node;
	struct list_head events;
	const void *owner;
	unsigned long edition;
	unsigned long lists;
	const struct pmc_writer *writer;
	struct cpumask cpus;
};

extern struct list_head pmc_sets;

#define pmc_for_each_set(set)		list_for_each_entry(set, &pmc_sets, node)
#define pmc_for_each_event(event, set)	list_for_each_entry(event, &(set)->events, node)
#define pmc_for_each_row(event, set) \
	pmc_for_each_event(event, set) \
		if ((event)->priority >= PMC_SHARED)

static inline struct pmc_bank *pmc_event_device(const struct pmc_event *event)
{
	return PMC_HAS_DEVICES ? event->device : NULL;
}

/* Unless a comment says otherwise, these all need pmucount_lock. */

/* span.c */

/**
 * struct pmc_sync - one visit to each of a set's banks
 * @set: the set; NULL if there is only @program to do
 * @program: first make the CPUs' registers follow the seats
 * @relink: the events have changed, not just the switch
 * @zero: with @relink, start the totals again
 * @only: just this event's
 * @preset: from this, on its PMU's first bank
 */
struct pmc_sync {
	struct pmc_set *set;
	bool program;
	bool relink;
	bool zero;
	const struct pmc_event *only;
	u64 preset;
};

void pmc_sync(struct pmc_sync *sync);
void pmc_gather(struct pmc_set *set);
bool pmc_sees_all_of(const struct pmc_event *event, const struct cpumask *siblings);
/* These are for the bank's owner, with the bank entered. */
void pmc_gate(struct pmc_span *span, struct pmc_bank *bank, bool open);
bool pmc_note_flaws(struct pmc_span *span, const struct pmc_bank *bank);
struct pmc_figures pmc_figures_now(const struct pmc_slot *slot, const struct pmc_span *span, u64 now);
void pmc_slot_add(struct pmc_slot *slot, struct pmc_bank *bank, const struct pmc_figures *figures);

/* The least that keeps a total from being exact. */
#define PMC_LEAST_GAP	(&(const struct pmc_figures){ .enabled_ns = 1, .missed_ns = 1 })

/* Bring the slots' gaps and faults up to date. Returns whether they have none, which is usual. */
static __always_inline bool pmc_settle(struct pmc_span *span, const struct pmc_bank *bank)
{
	return likely(span->flawless_at == bank->flaws) || pmc_note_flaws(span, bank);
}

/* total.c */

struct pmc_total {
	struct pmucount_detail detail;
	u64 elapsed_ns;		/* the longest that it has been enabled on any bank */
	const char *trouble;	/* why it is incomplete or dead, if it is */
};

#define PMC_ALL_BANKS	(-1)
/* As many as most parts can count with no turns, and few enough for the stack. */
#define PMC_LOCAL_ROWS	8

static inline struct pmucount_reading pmc_reading_of(const struct pmucount_detail *detail)
{
	return (struct pmucount_reading){ detail->total, detail->state, detail->key };
}

void pmc_total(struct pmc_total *total, const struct pmc_event *event, int cpu);
const char *pmc_fault_text(enum pmc_fault fault);
/* These need no lock. */
int pmc_read_local(const struct pmc_set *set, struct pmucount_reading *readings, unsigned int room);
int pmc_read_folded(const struct pmc_set *set, const struct pmc_bank *bank,
		    struct pmucount_reading *readings, unsigned int room);

/* plan.c */
int pmc_plan(struct pmc_pmu *pmu, const struct pmc_set *trial, bool may_refuse);
int pmc_no_register(const struct pmc_hold *hold);
int pmc_reserve(const void *owner);
void pmc_unreserve(const void *owner);

/* schedule.c */
int pmc_schedule(struct pmc_set *set, bool may_refuse);
int pmc_schedule_lazily(struct pmc_set *set, bool relink);
int pmc_rehearse(const struct pmc_set *set);
void pmc_pmu_work(struct work_struct *work);
void pmc_schedule_exit(void);

/* event.c */
struct pmc_event *pmc_event_create(struct pmc_set *set, const char *text,
				   const struct pmc_terms *terms);
int pmc_event_bind(struct pmc_event *event, struct pmc_pmu *pmu);
void pmc_event_unbind(struct pmc_hold *hold);
void pmc_event_free(struct pmc_event *event);
int pmc_cannot_watch(const struct pmc_pmu *device);
int pmc_driver_refuses(const struct pmc_hold *hold, int err);

/* set.c */
struct pmc_set *pmc_set_create(const void *owner);
void pmc_set_destroy(struct pmc_set *set);
void pmc_set_scope(struct pmc_set *set, const struct cpumask *cpus, enum pmc_reach reach);
unsigned int pmc_nr_rows(const struct pmc_set *set);
int pmc_set_switch(struct pmc_set *set, bool on);
int pmc_set_reserve(struct pmc_set *set);
void pmc_set_reset(struct pmc_set *set);
int pmc_set_commit(struct pmc_set *set);
void pmc_set_sweep(struct pmc_set *set);
int pmc_too_many_events(void);
int pmc_event_switch(struct pmc_event *event, bool on);
int pmc_event_replace(struct pmc_event *old, struct pmc_event *event);
int pmc_event_watch(struct pmc_event *event, const struct pmc_watcher *watcher);
void pmc_event_preset(struct pmc_event *event, u64 total);
void pmc_event_destroy(struct pmc_event *event);

/* No total of the set will ever be better than this. From any context. */
static inline void pmc_set_doubt(struct pmc_set *set, enum pmucount_state state)
{
	WRITE_ONCE(set->doubt, max_t(u8, READ_ONCE(set->doubt), state));
}

/* list.c */

/**
 * struct pmc_writer - one open of a set's list, whose writes stand or fall together
 * @set: the set
 * @lists: its ->lists at the open
 * @bytes: in the list, as far as this writer has built it
 * @error: of the write that failed
 * @replace: the next write replaces the list
 * @truncate: closing with no write empties it
 */
struct pmc_writer {
	struct pmc_set *set;
	unsigned long lists;
	size_t bytes;
	int error;
	bool replace;
	bool truncate;
};

int pmc_check_text(const char *text, size_t size, size_t limit);
int pmc_set_add(struct pmc_set *set, const char *list, size_t size, const struct pmc_terms *terms);
void pmc_writer_open(struct pmc_writer *writer, struct pmc_set *set, bool replace, bool truncate);
int pmc_writer_write(struct pmc_writer *writer, const char *list, size_t size);
void pmc_writer_close(struct pmc_writer *writer);

#endif
