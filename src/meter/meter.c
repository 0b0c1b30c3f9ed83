// SPDX-License-Identifier: GPL-2.0
/* /dev/pmucount, and the file "meter": each open is a private set. */
#include <linux/miscdevice.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/slab.h>

#include "compat.h"
#include "meter.h"

static struct pmc_meter *meter_of(const struct file *file)
{
	return container_of(file->private_data, struct pmc_meter, reader);
}

/* Every failure of a meter passes through here, so that its error is never an old one. */
static long fail(struct pmc_meter *meter, long err, const char *reason)
{
	spin_lock(&meter->error_lock);
	strscpy(meter->error, reason, sizeof(meter->error));
	spin_unlock(&meter->error_lock);
	return err;
}

static int report(const struct file *file, int err)
{
	return err < 0 ? fail(meter_of(file), err, pmucount_reason) : err;
}

/* One detail for each row, as of the last gather. Returns their end. */
static struct pmucount_detail *put_details(struct pmucount_detail *detail, const struct pmc_set *set,
					   int cpu)
{
	const struct pmc_event *event;
	struct pmc_total total;

	pmc_for_each_row(event, set) {
		pmc_total(&total, event, cpu);
		*detail++ = total.detail;
	}
	return detail;
}

static size_t render_record(struct pmc_log *log, u64 now, unsigned int lost)
{
	struct pmucount_log_record *record = log->record;

	record->size = (void *)put_details(record->details, log->set, PMC_ALL_BANKS) - log->record;
	record->lost = lost;
	record->time_ns = now;
	return record->size;
}

static int meter_open(struct inode *inode, struct file *file)
{
	/* The device's mode says who may open it. */
	int err = pmc_is_device(file) ? 0 : pmc_file_permit(file);
	struct pmc_set *set = NULL;
	struct pmc_meter *meter;
	struct pmc_user *user;

	if (err)
		return err;
	meter = kmalloc(sizeof(*meter), GFP_KERNEL);
	mutex_lock(&pmucount_lock);
	user = pmc_user_get();
	if (meter && !IS_ERR(user))
		set = pmc_set_create(NULL);
	if (!set) {
		err = pmc_report(file, PTR_ERR_OR_ZERO(user) ?: pmucount_no_memory());
		if (!IS_ERR(user))
			pmc_user_put(user, 0);
	}
	mutex_unlock(&pmucount_lock);
	if (err) {
		kfree(meter);
		return err;
	}
	memset(meter, 0, offsetof(struct pmc_meter, reader.readings));
	meter->family.user = user;
	meter->reader.set = set;
	meter->reader.report = report;
	mutex_init(&meter->reader.lock);
	spin_lock_init(&meter->error_lock);
	if (IS_ENABLED(CONFIG_PMUCOUNT_LOG))
		pmc_log_init(&meter->log, set, render_record);
	file->private_data = &meter->reader;
	/* It has no position, which read() is quicker without; pread() may give one all the same. */
	stream_open(inode, file);
	file->f_mode |= FMODE_PREAD | FMODE_PWRITE;
	return 0;
}

static int meter_release(struct inode *inode, struct file *file)
{
	struct pmc_meter *meter = meter_of(file);

	if (IS_ENABLED(CONFIG_PMUCOUNT_LOG))
		pmc_log_exit(&meter->log);
	if (IS_ENABLED(CONFIG_PMUCOUNT_TASK))
		pmc_family_end(&meter->family);
	mutex_lock(&pmucount_lock);
	if (IS_ENABLED(CONFIG_PMUCOUNT_TASK))
		pmc_grant_end(&meter->family.grant);
	pmc_set_destroy(meter->reader.set);
	if (IS_ENABLED(CONFIG_PMUCOUNT_SAMPLE))
		pmc_stream_destroy(meter->sampling.stream);
	pmc_user_put(meter->family.user, meter->bytes);
	mutex_unlock(&pmucount_lock);
	kvfree(meter->details);
	kfree(meter);
	return 0;
}

static ssize_t meter_write(struct kiocb *request, struct iov_iter *from)
{
	struct pmc_meter *meter = meter_of(request->ki_filp);
	size_t size = iov_iter_count(from);
	char *list = pmc_copy_list(from);
	struct pmc_terms terms = { .restricted = pmc_is_restricted(meter->family.user) };
	int err;

	mutex_lock(&meter->reader.lock);
	mutex_lock(&pmucount_lock);
	if (meter->sampling.stream)
		terms.watcher = &meter->sampling.watcher;
	/* Neither a sample nor a register that user mode reads can be scaled. */
	terms.pinned = !terms.restricted && (terms.watcher || meter->family.grant.set);
	if (terms.restricted && !meter->family.set)
		err = pmucount_refuse(-EACCES, PMC_CPUS_NEED_RIGHTS);
	else
		err = pmc_set_add(meter->reader.set, list, size, &terms);
	report(request->ki_filp, err);
	if (IS_ENABLED(CONFIG_PMUCOUNT_TASK))
		pmc_grant_check_events(&meter->family.grant);
	mutex_unlock(&pmucount_lock);
	mutex_unlock(&meter->reader.lock);
	if (!IS_ERR(list))
		kfree(list);
	return err ?: size;
}

static ssize_t give(struct iov_iter *to, const void *from, size_t size)
{
	return size > iov_iter_count(to) ? -EMSGSIZE : copy_to_iter(from, size, to) == size ? size : -EFAULT;
}

/* The reader's lock keeps the rows as they are. */
static ssize_t get_details(struct pmc_meter *meter, struct iov_iter *to, unsigned int cpus)
{
	struct pmc_set *set = meter->reader.set;
	size_t size = (1 + cpus) * pmc_nr_rows(set) * sizeof(struct pmucount_detail);
	struct pmucount_detail *detail, *details = (void *)meter->reader.readings;
	unsigned int cpu;

	if (size > iov_iter_count(to))
		return -EMSGSIZE;
	if (size > sizeof(meter->reader.readings)) {
		/* Kept, so that reading again allocates nothing. */
		if (size > meter->details_size) {
			kvfree(meter->details);
			meter->details = kvmalloc(size, GFP_KERNEL | __GFP_NOWARN);
			meter->details_size = meter->details ? size : 0;
		}
		details = meter->details;
		if (!details)
			return -ENOMEM;
	}
	mutex_lock(&pmucount_lock);
	pmc_gather(set);
	detail = put_details(details, set, PMC_ALL_BANKS);
	for (cpu = 0; cpu < cpus; cpu++)
		detail = put_details(detail, set, cpu);
	mutex_unlock(&pmucount_lock);
	return give(to, details, size);
}

static ssize_t fill_buffer(struct pmc_meter *meter, unsigned int command,
			   const struct pmucount_buffer *buffer)
{
	struct iovec piece = { u64_to_user_ptr(buffer->address), buffer->size };
	char *error = (char *)meter->reader.readings;
	struct iov_iter to;

	if (buffer->flags & ~(command == PMUCOUNT_GET_DETAILS ? PMUCOUNT_DETAILS_PER_CPU : 0))
		return -EINVAL;
	if (!access_ok(piece.iov_base, piece.iov_len))
		return -EFAULT;
	iov_iter_init(&to, READ, &piece, 1, piece.iov_len);
	switch (command) {
	case PMUCOUNT_GET_DETAILS:
		return get_details(meter, &to, buffer->flags ? nr_cpu_ids : 0);
	case PMUCOUNT_GET_INFO:
	case PMUCOUNT_GET_AVAILABLE:
		return pmc_meter_describe(meter, command, &to);
	case PMUCOUNT_GET_LOG:
		return IS_ENABLED(CONFIG_PMUCOUNT_LOG) ? pmc_fifo_take(&meter->log.fifo, &to, true) : 0;
	case PMUCOUNT_GET_SAMPLES:
		return IS_ENABLED(CONFIG_PMUCOUNT_SAMPLE) && meter->sampling.stream ?
		       pmc_stream_take(meter->sampling.stream, &to) : 0;
	default:
		spin_lock(&meter->error_lock);
		memcpy(error, meter->error, sizeof(meter->error));
		spin_unlock(&meter->error_lock);
		return give(&to, error, strlen(error) + 1);
	}
}

static const char *buffer_trouble(long err)
{
	return err == -EINVAL ? "the buffer's flags are not valid" :
	       err == -EMSGSIZE ? "the buffer is too short for one record" :
	       err == -ENOMEM ? "out of memory" : PMUCOUNT_BAD_ADDRESS;
}

union argument {
	unsigned long number;
	struct pmucount_scope scope;
	struct pmucount_sampling sampling;
	struct pmucount_buffer buffer;
};

static int control(const struct file *file, unsigned int command, const union argument *argument)
{
	struct pmc_meter *meter = meter_of(file);

	switch (command) {
	case PMUCOUNT_START:
	case PMUCOUNT_STOP:
		return pmc_set_switch(meter->reader.set, command == PMUCOUNT_START);
	case PMUCOUNT_RESET:
		pmc_set_reset(meter->reader.set);
		return 0;
	case PMUCOUNT_SET_INTERVAL:
		return pmc_meter_set_interval(meter, argument->number);
	case PMUCOUNT_SET_SCOPE:
		return pmc_meter_set_scope(meter, &argument->scope, file->f_cred);
	default:
		return pmc_meter_set_sampling(meter, &argument->sampling);
	}
}

static long meter_ioctl(struct file *file, unsigned int command, unsigned long number)
{
	struct pmc_meter *meter = meter_of(file);
	union argument argument __uninitialized;
	long result;

	switch (command) {
	case PMUCOUNT_GET_CPUS:
		return nr_cpu_ids;
	case PMUCOUNT_START:
	case PMUCOUNT_STOP:
	case PMUCOUNT_RESET:
	case PMUCOUNT_SET_INTERVAL:
		argument.number = number;
		break;
	case PMUCOUNT_SET_SCOPE:
	case PMUCOUNT_SET_SAMPLING:
	case PMUCOUNT_GET_ERROR:
	case PMUCOUNT_GET_DETAILS:
	case PMUCOUNT_GET_LOG:
	case PMUCOUNT_GET_SAMPLES:
	case PMUCOUNT_GET_INFO:
	case PMUCOUNT_GET_AVAILABLE:
		if (copy_from_user(&argument, (const void __user *)number, _IOC_SIZE(command)))
			return fail(meter, -EFAULT, PMUCOUNT_BAD_ADDRESS);
		break;
	default:
		return fail(meter, -ENOTTY, "a meter has no such ioctl");
	}
	mutex_lock(&meter->reader.lock);
	/* The commands that fill a buffer come last. Asking for the error must not replace it. */
	if (_IOC_NR(command) >= _IOC_NR(PMUCOUNT_GET_ERROR)) {
		result = fill_buffer(meter, command, &argument.buffer);
		if (result < 0 && command != PMUCOUNT_GET_ERROR)
			fail(meter, result, buffer_trouble(result));
	} else {
		mutex_lock(&pmucount_lock);
		result = report(file, control(file, command, &argument));
		mutex_unlock(&pmucount_lock);
	}
	mutex_unlock(&meter->reader.lock);
	return result;
}

static __poll_t meter_poll(struct file *file, poll_table *wait)
{
	struct pmc_meter *meter = meter_of(file);
	/* Pairs with the store in pmc_sampling_init(). */
	struct pmc_stream *stream = smp_load_acquire(&meter->sampling.stream);

	if (IS_ENABLED(CONFIG_PMUCOUNT_LOG))
		poll_wait(file, &meter->log.readers, wait);
	return (IS_ENABLED(CONFIG_PMUCOUNT_SAMPLE) && stream ? pmc_stream_poll(stream, file, wait) : 0) |
	       (kfifo_is_empty(&meter->log.fifo.bytes) ? 0 : EPOLLIN | EPOLLRDNORM);
}

/* This holds the mmap lock, which a reader's page fault takes under the reader's lock. */
static int meter_mmap(struct file *file, struct vm_area_struct *area)
{
	struct pmc_meter *meter = meter_of(file);
	/* Pairs with the store in count_tasks(). */
	struct pmucount_page *page = smp_load_acquire(&meter->mappable);
	int err;

	if (!IS_ENABLED(CONFIG_PMUCOUNT_TASK) || !page || area->vm_pgoff || vma_pages(area) != 1)
		return fail(meter, -EINVAL, "only a meter for one thread with user access has a page");
	if (area->vm_flags & (VM_WRITE | VM_EXEC))
		return fail(meter, -EPERM, "the page can only be read");
	vm_flags_mod(area, VM_DONTCOPY | VM_DONTEXPAND, VM_MAYWRITE | VM_MAYEXEC);
	err = vm_insert_page(area, area->vm_start, virt_to_page(page));
	return err ? fail(meter, err, "the page could not be mapped") : 0;
}

static const struct file_operations meter_fops = {
	.owner = THIS_MODULE,
	.open = meter_open,
	.release = meter_release,
	.read = pmc_reader_read,
	.read_iter = pmc_reader_read_iter,
	.write_iter = meter_write,
	.unlocked_ioctl = meter_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
	.poll = meter_poll,
	.mmap = meter_mmap,
};

static struct miscdevice device = { MISC_DYNAMIC_MINOR, "pmucount", &meter_fops, .mode = 0600 };

/* The device can be opened at once, so nothing may fail after this. */
int __init pmc_meters_init(void)
{
	static const struct pmc_file file = { "meter", .fops = &meter_fops };

	return pmc_create_files(&file, 1, pmc_top_dir) ?: misc_register(&device);
}

void pmc_meters_exit(void)
{
	misc_deregister(&device);
	if (IS_ENABLED(CONFIG_PMUCOUNT_TASK))
		pmc_tasks_exit();
}
