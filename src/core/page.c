// SPDX-License-Identifier: GPL-2.0
/*
 * The page from which a thread with user access works out its own totals. Only
 * that thread reads it, and it is only written on the CPU where that thread is
 * interrupted, so a sequence number with no barriers is enough.
 */
#include "peek.h"
#include "task.h"

void pmucount_page_withdraw(struct pmucount_page *page)
{
	WRITE_ONCE(page->readable, 0);
	WRITE_ONCE(page->sequence, page->sequence + 1);
}

static void refresh(struct pmucount_share *share, struct pmucount_unit *unit)
{
	struct pmucount_page *page = share->group->page;
	struct pmucount_page_event *event = page->events;
	const struct pmucount_view *view;

	pmucount_page_withdraw(page);
	if (share->calm_epoch != unit->epoch)
		pmucount_share_follow(share, unit, unit->folded_ns);
	if (!pmucount_share_knows_all(share, unit, share->group) ||
	    share->nr_views > PMUCOUNT_PAGE_EVENTS)
		return;
	for (view = share->views; view; view = view->next, event++) {
		event->base = pmucount_view_count(view) + view->elsewhere;
		event->last = view->tally->last;
		event->counter = view->tally->counter.index;
	}
	WRITE_ONCE(page->readable, 1);
}

/* The fold timer comes here too, so a page is never a whole wrap old. */
void pmucount_pages_refresh(struct pmucount_unit *unit)
{
	struct pmucount_share *share;

	for (share = unit->present; share; share = share->next_present)
		if (share->group->page)
			refresh(share, unit);
}
