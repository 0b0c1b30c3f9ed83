/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCOUNT_REQUEST_H
#define PMUCOUNT_REQUEST_H

#include "channel.h"
#include "compat.h"

struct pmucount_figures {
	u64 count;
	u64 enabled_ns;
	u64 waited_ns;		/* the part of enabled_ns without a counter */
	enum pmucount_fault fault;
};

/**
 * struct pmucount_view - a request's window on one tally
 * @next: in its share
 * @tally: the tally; NULL while the request does not count, or is for another slot's PMU
 * @calm: its reading while its share is calm, less the tally's raw value and @elsewhere
 * @elsewhere: the request's total on all other slots, as of the last gather
 * @offset: while it runs, its count is the tally's plus this
 * @live: what the request has counted here, as of its share's ->started_ns
 * @waited_mark: the tally's time without a counter, as of then
 * @faults_mark: the tally's number of faults, as of then
 * @seen: its figures as of the last gather; they only change under pmucount_lock
 *
 * Counters run freely. Starting and stopping a request, for a task switch too,
 * only moves its marks, so any number of requests can look at one tally.
 */
struct pmucount_view {
	struct pmucount_view *next;
	struct pmucount_tally *tally;
	struct pmucount_reading calm;
	u64 elsewhere;
	u64 offset;
	struct pmucount_figures live;
	u64 waited_mark;
	u32 faults_mark;
	struct pmucount_figures seen;
} ____cacheline_aligned_in_smp;

/**
 * struct pmucount_request - one event that somebody has asked for
 * @node: in its group
 * @source: the only PMU that it counts on; NULL for those of all CPUs
 * @stand_in: the event that is counted, if it is only a near match
 * @key: a folder's key, or 0. Requests are kept in this order
 * @rank: what its owner wants; takes effect at the next commit
 * @bound_rank: the rank that it holds its channels with; it may linger after @rank is off
 * @pinned: it has been pinned, so time without a counter is a fault
 * @pending: its owner may yet take it back
 * @joining: the commit under way is getting it its channels
 * @dropped: the next commit frees it
 * @orphaned: its source has been unregistered
 * @fault: the fault behind @sum's state
 * @sum: its figures over all slots, as of the last gather
 * @elapsed_ns: the longest that it has been enabled on any slot
 * @channels: by the PMU's kind; NULL where a PMU lacks the event
 * @matched: the PMU that @match is for, or NULL
 * @sampling: how it samples; see pmucount_resample() once it has channels
 * @spec: the event
 * @match: the latest lookup that succeeded
 * @views: one a slot
 */
struct pmucount_request {
	struct list_head node;
	struct pmucount_source *source;
	const char *stand_in;
	u32 key;
	u8 rank;
	u8 bound_rank;
	bool pinned;
	bool pending;
	bool joining;
	bool dropped;
	bool orphaned;
	u8 fault;
	struct pmucount_detail sum;
	u64 elapsed_ns;
	struct pmucount_channel *channels[PMUCOUNT_MAX_CPU_KINDS];
	const struct pmucount_source *matched;
	struct pmucount_sampling_plan sampling;
	struct pmucount_spec spec;
	struct pmucount_match match;
	struct pmucount_view views[];
};

static inline bool pmucount_request_counts(const struct pmucount_request *request)
{
	return request->rank != PMUCOUNT_OFF && request->bound_rank != PMUCOUNT_OFF;
}

/* NULL if it is for CPUs. */
static inline struct pmucount_unit *pmucount_request_device(const struct pmucount_request *request)
{
	return request->source ? request->source->device : NULL;
}

/* What a running view has counted, as of the last fold. */
static __always_inline u64 pmucount_view_count(const struct pmucount_view *view)
{
	return pmucount_tally_count(view->tally) + view->offset;
}

/* request.c */
struct pmucount_request *pmucount_request_create(const char *text, struct pmucount_source *source,
						 int counter);
int pmucount_request_bind(struct pmucount_request *request, struct pmucount_group *group);
void pmucount_request_rank(struct pmucount_request *request, enum pmucount_rank rank);
int pmucount_request_check(const struct pmucount_request *request);
int pmucount_cannot_sample(const struct pmucount_source *device);

/* sum.c */
u64 pmucount_scale(u64 count, u64 times, u64 by);
void pmucount_describe(struct pmucount_detail *detail, const struct pmucount_request *request,
		       const struct pmucount_figures *figures);
void pmucount_request_sum(struct pmucount_request *request, const struct pmucount_group *group);
const char *pmucount_fault_text(enum pmucount_fault fault);

#endif
