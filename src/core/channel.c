// SPDX-License-Identifier: GPL-2.0
/* Deciding which channels have counters, and taking turns when there are too few. */
#include <linux/mm.h>
#include <linux/slab.h>

#include "channel.h"
#include "program.h"

#define SHORTEST_TURN_NS	(4 * NSEC_PER_MSEC)
/* Nobody counts during a change of turn, so that may take 1/256 of the time at most. */
#define TURNS_PER_CHANGE	256

static enum pmucount_rank highest_rank(const struct pmucount_channel *channel)
{
	enum pmucount_rank rank = PMUCOUNT_PINNED;

	while (rank != PMUCOUNT_OFF && !channel->users[rank])
		rank--;
	if (rank == PMUCOUNT_SHARED && channel->source->pmu.flags & PMUCOUNT_NO_TURNS)
		return PMUCOUNT_PINNED;
	return rank;
}

/* The channel owns @sampler. The caller must rank it before the next update, or it is freed. */
struct pmucount_channel *pmucount_channel_get(struct pmucount_source *source,
					      const struct pmucount_encoding *encoding,
					      const char *text, struct pmucount_sampler *sampler)
{
	struct pmucount_channel *channel, *twin = NULL;
	unsigned int first = __ffs(encoding->allowed);

	list_for_each_entry(channel, &source->channels, node) {
		if (source->pmu.flags & PMUCOUNT_SHARED_FILTER &&
		    channel->rank >= PMUCOUNT_SHARED && channel->encoding.modes != encoding->modes)
			return ERR_PTR(pmucount_refuse(-EBUSY,
					"%s conflicts with %s: %s has one filter for all counters",
					text, channel->text, source->pmu.name));
		if (channel->encoding.codes[first] == encoding->codes[first] && !twin && !sampler &&
		    !channel->sampler && pmucount_same_encoding(&channel->encoding, encoding))
			twin = channel;
	}
	if (twin)
		return twin;

	channel = kvzalloc(struct_size(channel, tallies, PMUCOUNT_SLOTS), GFP_KERNEL);
	if (!channel)
		return ERR_PTR(pmucount_no_memory());
	channel->source = source;
	channel->sampler = sampler;
	channel->encoding = *encoding;
	channel->want.modes = encoding->modes;
	channel->want.counter = PMUCOUNT_NO_COUNTER;
	strscpy(channel->text, text, sizeof(channel->text));
	list_add_tail(&channel->node, &source->channels);
	source->changed = true;
	return channel;
}

/* One of the channel's users changes its rank. */
void pmucount_channel_rank(struct pmucount_channel *channel, enum pmucount_rank from,
			   enum pmucount_rank to)
{
	enum pmucount_rank before = channel->rank;

	if (from != PMUCOUNT_OFF)
		channel->users[from]--;
	if (to != PMUCOUNT_OFF)
		channel->users[to]++;
	channel->rank = highest_rank(channel);
	/* One on standby that had no counter leaves nothing to the others. */
	if (before == PMUCOUNT_STANDBY && channel->rank == PMUCOUNT_OFF && !pmucount_channel_placed(channel))
		channel->source->has_unused = true;
	else if (channel->error || channel->rank != before)
		channel->source->changed = true;
	/* It must not displace a channel that was pinned earlier. */
	if (channel->rank == PMUCOUNT_PINNED && before != PMUCOUNT_PINNED)
		list_move_tail(&channel->node, &channel->source->channels);
}

/* Through perf, a move on or off the cycle counter needs a new event, and so misses time. */
static u32 movable_to(const struct pmucount_channel *channel)
{
	u32 cycle_counter = BIT(PMUCOUNT_CYCLE_COUNTER);

	if (channel->rank != PMUCOUNT_PINNED || !pmucount_channel_placed(channel) ||
	    !(channel->source->pmu.flags & PMUCOUNT_VIA_PERF))
		return channel->encoding.allowed;
	return channel->encoding.allowed &
	       (channel->want.counter == PMUCOUNT_CYCLE_COUNTER ? cycle_counter : ~cycle_counter);
}

/* Place the channels of rank @lowest and above. Returns whether some have to take turns. */
static bool plan(struct pmucount_source *source, enum pmucount_rank lowest)
{
	struct pmucount_want *wants = NULL, **link = &wants;
	struct pmucount_channel *channel;
	enum pmucount_rank rank;
	bool crowded = false;

	for (rank = PMUCOUNT_PINNED; rank >= lowest; rank--) {
		list_for_each_entry(channel, &source->channels, node) {
			if (channel->rank != rank)
				continue;
			channel->want.allowed = movable_to(channel);
			*link = &channel->want;
			link = &channel->want.next;
		}
	}
	*link = NULL;
	if (source->pmu.flags & PMUCOUNT_FIXED_EVENTS)
		for (; wants; wants = wants->next)
			wants->counter = 0;
	pmucount_place(wants, source->pmu.flags & PMUCOUNT_SHARED_FILTER);

	list_for_each_entry(channel, &source->channels, node) {
		if (channel->rank < lowest)
			channel->want.counter = PMUCOUNT_NO_COUNTER;
		rank = pmucount_channel_placed(channel) ? PMUCOUNT_OFF : channel->rank;
		channel->error = rank == PMUCOUNT_PINNED ? -ENOSPC : 0;
		crowded |= rank == PMUCOUNT_SHARED;
	}
	return crowded;
}

static void schedule_next(struct pmucount_source *source)
{
	u32 delay_ns = source->turn_ns;

	if (source->device && source->device->counters)
		delay_ns = min_not_zero(delay_ns, source->period_ns);
	/* Already pending, it stays as it is, so constant changes cannot put it off. */
	if (delay_ns)
		queue_delayed_work(system_highpri_wq, &source->work,
				   usecs_to_jiffies(delay_ns / NSEC_PER_USEC));
}

static void drop_standby(struct pmucount_source *source)
{
	plan(source, PMUCOUNT_SHARED);
	pmucount_program(source);
}

/* Its PMU must have been updated since it lost its last user. */
void pmucount_channel_free_unused(struct pmucount_channel *channel)
{
	if (channel->rank != PMUCOUNT_OFF || channel->kept)
		return;
	list_del(&channel->node);
	kvfree(channel->sampler);
	kvfree(channel);
}

static void free_unused(struct pmucount_source *source)
{
	struct pmucount_channel *channel, *next;

	source->has_unused = false;
	list_for_each_entry_safe(channel, next, &source->channels, node)
		pmucount_channel_free_unused(channel);
}

/* Place the source's channels anew, and have its units follow. Check channel->error. */
void pmucount_channels_apply(struct pmucount_source *source)
{
	struct pmucount_source *other;

	lockdep_assert_held(&pmucount_lock);
	source->changed = false;
	source->turn_ns = plan(source, PMUCOUNT_STANDBY) ? SHORTEST_TURN_NS : 0;
	if (!pmucount_program(source)) {
		/* There is less to give than we thought, and devices may share it: spare none. */
		pmucount_for_each_source(other)
			if (other != source && other->device && source->device)
				drop_standby(other);
		drop_standby(source);
	}
	free_unused(source);
	schedule_next(source);
}

void pmucount_channels_update(void)
{
	struct pmucount_source *source;

	pmucount_for_each_source(source) {
		if (source->changed)
			pmucount_channels_apply(source);
		else if (source->has_unused)
			free_unused(source);
	}
}

static void take_turn(struct pmucount_source *source)
{
	struct pmucount_channel *channel, *next, *failed = NULL;
	LIST_HEAD(served);
	u64 start;

	list_for_each_entry_safe(channel, next, &source->channels, node) {
		if (channel->rank != PMUCOUNT_SHARED || !pmucount_channel_placed(channel))
			continue;
		if (channel->error)
			failed = failed ?: channel;
		else
			list_move_tail(&channel->node, &served);
	}
	/* A claim that always fails must not hold up the queue. */
	if (failed && list_empty(&served))
		list_move_tail(&failed->node, &served);
	/* Pinned channels hold all that the others could use. */
	if (list_empty(&served) && !source->pmu.ops->claim) {
		source->turn_ns = 0;
		return;
	}
	list_splice_tail(&served, &source->channels);
	plan(source, PMUCOUNT_STANDBY);

	start = pmucount_now();
	pmucount_program(source);
	/*
	 * Without claims, each CPU changes over in one short step. With them, turns
	 * grow gradually, so that a short run gets several and one slow change does little.
	 */
	if (source->pmu.ops->claim)
		source->turn_ns = clamp_t(u64, (pmucount_now() - start) * TURNS_PER_CHANGE,
					  SHORTEST_TURN_NS, min_t(u32, 2 * source->turn_ns, NSEC_PER_SEC));
}

static void source_work(struct work_struct *work)
{
	struct pmucount_source *source = container_of(work, struct pmucount_source, work.work);

	mutex_lock(&pmucount_lock);
	if (source->device)
		pmucount_fold(source->device);
	if (source->turn_ns)
		take_turn(source);
	schedule_next(source);
	mutex_unlock(&pmucount_lock);
}

void pmucount_channels_init(struct pmucount_source *source)
{
	INIT_LIST_HEAD(&source->channels);
	INIT_DELAYED_WORK(&source->work, source_work);
}
