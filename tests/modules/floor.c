// SPDX-License-Identifier: GPL-2.0
/* For the benchmark: the least that each kind of operation must do. None touches a counter itself. */
#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/perf_event.h>
#include <linux/uaccess.h>
#include <uapi/linux/pmucount.h>

#include "compat.h"
#include "floor.h"

static struct dentry *dentry;
static DEFINE_MUTEX(lock);
static struct hrtimer timer;
static ktime_t beat_ns;

/* One reading's worth of bytes. */
static ssize_t floor_read(struct file *file, char __user *to, size_t size, loff_t *pos)
{
	u64 __user *words = (u64 __user *)to;

	if (size < 2 * sizeof(*words))
		return -EINVAL;
	return pmucount_put_word(0, words) | pmucount_put_word(0, words + 1) ? -EFAULT :
									       2 * sizeof(*words);
}

/* Whatever sets or reports a total's time needs the clock, and must keep out other changes. */
static u64 time_under_lock(void)
{
	u64 now;

	mutex_lock(&lock);
	now = ktime_get_mono_fast_ns();
	mutex_unlock(&lock);
	return now;
}

static ssize_t floor_write(struct file *file, const char __user *from, size_t size, loff_t *pos)
{
	u64 number;
	char digit;
	int err = size == 1 ? get_user(digit, from) : kstrtou64_from_user(from, size, 10, &number);

	time_under_lock();
	return err ?: size;
}

static long give_details(const void __user *from)
{
	struct pmucount_buffer buffer __uninitialized;
	struct pmucount_detail detail __uninitialized;
	u64 now;

	if (copy_from_user(&buffer, from, sizeof(buffer)))
		return -EFAULT;
	now = time_under_lock();
	detail.total = 0;
	detail.counted = 0;
	detail.enabled_ns = now;
	detail.counted_ns = now;
	detail.state = 0;
	detail.key = 0;
	return copy_to_user(u64_to_user_ptr(buffer.address), &detail, sizeof(detail)) ? -EFAULT : 0;
}

/* What getting a counter from perf's driver and giving it back costs. */
static long claim_and_release(void)
{
#ifdef CONFIG_PERF_EVENTS
	struct perf_event_attr attr = { .size = sizeof(attr), .pinned = 1 };
	struct perf_event *event = perf_event_create_kernel_counter(&attr, 0, NULL, NULL, NULL);

	return IS_ERR(event) ? PTR_ERR(event) : perf_event_release_kernel(event);
#else
	return -EOPNOTSUPP;
#endif
}

static void do_nothing(struct work_struct *work)
{
}

static DECLARE_WORK(work, do_nothing);

/* Only a task can wait for other CPUs. */
static enum hrtimer_restart wake_worker(struct hrtimer *unused)
{
	queue_work(system_highpri_wq, &work);
	hrtimer_forward_now(&timer, beat_ns);
	return HRTIMER_RESTART;
}

static void answer(void *unused)
{
}

static long floor_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	if (command == FLOOR_DETAILS)
		return give_details((const void __user *)argument);
	if (command == FLOOR_CLAIM)
		return claim_and_release();
	if (command == FLOOR_CALL) {
		on_each_cpu(answer, NULL, true);
		return 0;
	}
	if (command != FLOOR_BEAT || !argument)
		return -EINVAL;
	beat_ns = ms_to_ktime(argument);
	hrtimer_start(&timer, beat_ns, HRTIMER_MODE_REL_HARD);
	return 0;
}

static const struct file_operations floor_fops = {
	.owner = THIS_MODULE,
	.read = floor_read,
	.write = floor_write,
	.unlocked_ioctl = floor_ioctl,
};

static int __init floor_init(void)
{
	hrtimer_setup(&timer, wake_worker, CLOCK_MONOTONIC, HRTIMER_MODE_REL_HARD);
	dentry = debugfs_create_file_unsafe("floor", 0600, NULL, NULL, &floor_fops);
	return PTR_ERR_OR_ZERO(dentry);
}
module_init(floor_init);

static void __exit floor_exit(void)
{
	debugfs_remove(dentry);
	hrtimer_cancel(&timer);
	cancel_work_sync(&work);
}
module_exit(floor_exit);

MODULE_DESCRIPTION("The cheapest file there can be, for pmucount's benchmark");
MODULE_LICENSE("GPL");
