// SPDX-License-Identifier: GPL-2.0
/* Totals in binary: reading "snapshot", or a meter. */
#include <linux/module.h>
#include <linux/slab.h>

#include "compat.h"
#include "file.h"

/* "snapshot" ends after its rows; a meter has no end. */
ssize_t pmc_reader_read_iter(struct kiocb *request, struct iov_iter *to)
{
	struct file *file = request->ki_filp;
	struct pmc_reader *reader = file->private_data;
	struct pmucount_reading *reading = reader->readings;
	struct pmc_event *event;
	struct pmc_total sum;
	ssize_t size;

	if (request->ki_pos && !(file->f_mode & FMODE_STREAM))
		return 0;
	mutex_lock(&reader->lock);
	mutex_lock(&pmucount_lock);
	pmc_gather(reader->set);
	pmc_for_each_row(event, reader->set) {
		pmc_total(&sum, event, PMC_ALL_BANKS);
		*reading++ = pmc_reading_of(&sum.detail);
	}
	size = (reading - reader->readings) * sizeof(*reading);
	if (size > iov_iter_count(to))
		size = reader->report(file, pmc_too_short(size));
	mutex_unlock(&pmucount_lock);
	if (size > 0 && copy_to_iter(reader->readings, size, to) != size) {
		mutex_lock(&pmucount_lock);
		size = reader->report(file, pmucount_bad_address());
		mutex_unlock(&pmucount_lock);
	}
	mutex_unlock(&reader->lock);
	request->ki_pos += max_t(ssize_t, size, 0);
	return size;
}

static noinline ssize_t read_gathered(struct file *file, char __user *to, size_t size, loff_t *pos)
{
	struct kiocb request = { .ki_filp = file, .ki_pos = pos ? *pos : 0 };
	struct iovec piece = { to, size };
	struct iov_iter iter;
	ssize_t result;

	iov_iter_init(&iter, READ, &piece, 1, size);
	result = pmc_reader_read_iter(&request, &iter);
	if (pos)
		*pos = request.ki_pos;
	return result;
}

/* Whatever stops the local read, a bad address too, is left to the gather. */
ssize_t pmc_reader_read(struct file *file, char __user *to, size_t size, loff_t *pos)
{
	struct pmucount_reading readings[PMC_LOCAL_ROWS] __uninitialized;
	const struct pmc_reader *reader = file->private_data;
	size_t length = 0;

	if (!pos || !*pos)
		length = pmc_read_local(reader->set, readings, ARRAY_SIZE(readings)) * sizeof(*readings);
	/* As a size, an errno is too large. */
	if (unlikely(!length || length > sizeof(readings) || length > size ||
		     copy_to_user(to, readings, length)))
		return read_gathered(file, to, size, pos);
	if (pos)
		*pos = length;
	return length;
}

static int snapshot_open(struct inode *inode, struct file *file)
{
	struct pmc_reader *reader;
	int err = pmc_file_permit(file);

	if (err)
		return err;
	reader = kmalloc(sizeof(*reader), GFP_KERNEL);
	if (!reader)
		return -ENOMEM;
	reader->set = pmc_main_set;
	reader->report = pmc_report;
	mutex_init(&reader->lock);
	file->private_data = reader;
	return 0;
}

static int snapshot_release(struct inode *inode, struct file *file)
{
	kfree(file->private_data);
	return 0;
}

const struct file_operations pmc_snapshot_fops = {
	.owner = THIS_MODULE,
	.open = snapshot_open,
	.read = pmc_reader_read,
	.read_iter = pmc_reader_read_iter,
	.llseek = default_llseek,
	.release = snapshot_release,
};
