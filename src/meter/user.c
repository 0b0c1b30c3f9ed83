// SPDX-License-Identifier: GPL-2.0
/* Who has opened a meter: their limits, and whose tasks they may count. */
#include <linux/capability.h>
#include <linux/cred.h>
#include <linux/module.h>
#include <linux/mount.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>

#include "compat.h"
#include "core/lock.h"
#include "user.h"

static LIST_HEAD(users);

/* Count one more meter for the caller. */
struct pmc_user *pmc_user_get(void)
{
	kuid_t uid = perfmon_capable() ? INVALID_UID : current_euid();
	unsigned int most = uid_valid(uid) ? PMUCOUNT_USER_METERS : PMUCOUNT_MAX_METERS;
	struct pmc_user *user;

	lockdep_assert_held(&pmucount_lock);
	list_for_each_entry(user, &users, node) {
		if (!uid_eq(user->uid, uid))
			continue;
		if (user->meters == most)
			return ERR_PTR(pmucount_refuse(-EMFILE, "%u meters are open already", most));
		user->meters++;
		return user;
	}
	user = kmalloc(sizeof(*user), GFP_KERNEL);
	if (!user)
		return ERR_PTR(pmucount_no_memory());
	*user = (struct pmc_user){ .uid = uid, .meters = 1 };
	list_add(&user->node, &users);
	return user;
}

/* The meter had @bytes of buffers. */
void pmc_user_put(struct pmc_user *user, size_t bytes)
{
	user->bytes -= bytes;
	if (--user->meters)
		return;
	list_del(&user->node);
	kfree(user);
}

int pmc_user_afford(const struct pmc_user *user, size_t bytes)
{
	size_t most = (size_t)PMUCOUNT_USER_BYTES * num_possible_cpus();

	if (pmc_is_restricted(user) && bytes > most - user->bytes)
		return pmucount_refuse(-ENOSPC, "without CAP_PERFMON, a user's buffers hold at most %zu bytes",
				       most);
	return 0;
}

#ifdef CONFIG_PMUCOUNT_TASK
/*
 * ptrace_may_access() is not exported, but opening /proc/PID/auxv makes the call that perf
 * makes, security modules and all. The mount is our own, as the caller can arrange theirs.
 */
static int open_in_proc(const struct cred *cred, pid_t pid)
{
	struct file_system_type *type = get_fs_type("proc");
	struct vfsmount *mount;
	struct file *file;
	char name[24];

	if (!type)
		return -EACCES;
	mount = vfs_kern_mount(type, SB_KERNMOUNT, type->name, NULL);
	module_put(type->owner);
	if (IS_ERR(mount))
		return PTR_ERR(mount);
	snprintf(name, sizeof(name), "%d/auxv", pid);
	cred = override_creds(cred);
	file = file_open_root_mnt(mount, name, O_RDONLY, 0);
	revert_creds(cred);
	if (!IS_ERR(file))
		filp_close(file, NULL);
	mntput(mount);
	return IS_ERR(file) ? -EACCES : 0;
}

/* Returns 0 or an errno. @cred is that of whoever opened the meter. */
int pmc_may_trace(const struct cred *cred, struct task_struct *task)
{
	pid_t pid = task_pid_vnr(task);
	int err;

	if (same_thread_group(task, current) && cred == current_cred())
		return 0;
	err = task->flags & PF_KTHREAD ? -EACCES : open_in_proc(cred, pid);
	/* If it has gone meanwhile, the number may have been another's. */
	return pid && task_pid_vnr(task) == pid ? err : -ESRCH;
}
#endif
