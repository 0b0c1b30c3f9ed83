// SPDX-License-Identifier: GPL-2.0
/* For the benchmark: how long interrupts stay off, as seen by a timer that fires all the time. */
#include <linux/jiffies.h>
#include <linux/module.h>

#include "compat.h"

static unsigned int gap_ns = 6000;
module_param(gap_ns, uint, 0);
MODULE_PARM_DESC(gap_ns, "The mean time between two looks");

static bool watching;
module_param(watching, bool, 0644);
MODULE_PARM_DESC(watching, "Take note of delays");

static unsigned int longest_ns;
module_param(longest_ns, uint, 0444);
MODULE_PARM_DESC(longest_ns, "The longest delay in the latest watch, less the shortest");

static struct hrtimer timer;

static enum hrtimer_restart look(struct hrtimer *unused)
{
	static unsigned int shortest = UINT_MAX, longest, looks;
	static unsigned long last_jiffies;
	static bool just_ticked;
	ktime_t now = ktime_get();
	unsigned int delay = ktime_sub(now, hrtimer_get_expires(&timer));
	bool ticked = time_after(jiffies, last_jiffies);

	/* The kernel's own tick is not what is being measured. */
	if (watching && !ticked && !just_ticked) {
		shortest = min(shortest, delay);
		longest = max(longest, delay);
		longest_ns = longest - shortest;
	}
	if (!watching)
		longest = 0;
	just_ticked = ticked;
	last_jiffies = jiffies;
	/* Uneven gaps, so that some look falls at the very start of each stretch. */
	hrtimer_set_expires(&timer, ktime_add_ns(now, gap_ns / 2 + looks++ * 37 % gap_ns));
	return HRTIMER_RESTART;
}

static int __init latency_init(void)
{
	hrtimer_setup(&timer, look, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	hrtimer_start(&timer, gap_ns, HRTIMER_MODE_REL_PINNED_HARD);
	return 0;
}
module_init(latency_init);

static void __exit latency_exit(void)
{
	hrtimer_cancel(&timer);
}
module_exit(latency_exit);

MODULE_DESCRIPTION("Times interrupt latency for pmucount's benchmark");
MODULE_LICENSE("GPL");
