// SPDX-License-Identifier: GPL-2.0
/* What "info" and each "available" say, for a program that has a meter and no debugfs. */
#include <linux/mm.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "fs/folder.h"
#include "meter.h"

static void put_folders(struct seq_file *text)
{
	char room[PMC_SUFFIX_BYTES];
	struct pmc_folder *folder;
	const struct pmc_pmu *pmu;

	pmc_for_each_pmu(pmu) {
		for (folder = pmu->folders; folder; folder = folder->next) {
			seq_printf(text, "folder: %s %s\n", pmu->hw.name, pmc_folder_suffix(folder, room));
			pmc_show_available(text, folder);
		}
	}
}

/* Returns the length of the text, with its final NUL, or an errno. */
ssize_t pmc_meter_describe(const struct pmc_meter *meter, unsigned int command, struct iov_iter *to)
{
	struct seq_file text = { .size = min_t(size_t, iov_iter_count(to), SZ_1M) };
	ssize_t result;

	text.buf = kvmalloc(text.size, GFP_KERNEL | __GFP_NOWARN);
	if (!text.buf)
		return -ENOMEM;
	mutex_lock(&pmucount_lock);
	if (command == PMUCOUNT_GET_AVAILABLE) {
		put_folders(&text);
	} else {
		pmc_show_info(&text, NULL);
		if (pmc_is_restricted(meter->family.user))
			seq_puts(&text, "rights: own tasks, user mode\n");
	}
	mutex_unlock(&pmucount_lock);
	seq_putc(&text, '\0');
	result = seq_has_overflowed(&text) ? -EMSGSIZE :
		 copy_to_iter(text.buf, text.count, to) == text.count ? text.count : -EFAULT;
	kvfree(text.buf);
	return result;
}
