// SPDX-License-Identifier: GPL-2.0
/* What happens around the module: CPUs, power, perf, and processes that come and go. */
#include <pthread.h>
#include <signal.h>
#include <sys/prctl.h>

#include "torture.h"

pid_t start_child(void)
{
	pid_t parent = getpid(), child = require(fork(), "fork");

	/* After a failure, nobody must be left holding the module. */
	if (!child && (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != parent))
		_exit(0);
	return child;
}

void await_child(pid_t child)
{
	int status;

	require(waitpid(child, &status, 0), "wait");
	if (status && status != SIGKILL)
		fail("a child ended with status %#x", status);
}

bool migrate(void)
{
	return !move_to_cpu(below(machine.cpus));
}

/* The kernel refuses during a suspend. */
bool set_online(unsigned int cpu, bool online)
{
	char path[64];

	snprintf(path, sizeof(path), "/sys/devices/system/cpu/cpu%u/online", cpu);
	return put(path, online ? "1" : "0");
}

bool hotplug(void)
{
	return machine.cpus > 1 && set_online(1 + below(machine.cpus - 1), !one_in(3));
}

/* With "none", the meddler plays a platform that loses the PMU's state. */
bool suspend(void)
{
	static const char * const depths[] = { "none", "none", "core", "processors", "devices" };
	bool taken;

	if (!machine.suspends)
		return false;
	begin(&shared->suspending, 1);
	taken = put("/sys/power/pm_test", PICK(depths)) && put("/sys/power/state", "mem");
	end(&shared->suspending, 1);
	return taken;
}

/* Open a perf event, or read and close it. */
bool use_perf(void)
{
	static int fds[2];
	struct perf_event_attr attr = { .size = sizeof(attr), .pinned = one_in(2) };
	int *fd = &PICK(fds);

	if (*fd > 0) {
		require(read(*fd, scratch, sizeof(uint64_t)), "reading from perf");
		close(*fd);
		*fd = 0;
		return true;
	}
	/* Perf's own turns do not survive so short a hotplug; see docs/torture.md. */
	attr.pinned |= machine.cpus > 1 && !machine.counts_instructions;
	attr.exclude_kernel = one_in(2);
	if (one_in(2))
		*fd = syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0);
	else
		*fd = syscall(SYS_perf_event_open, &attr, -1, below(machine.cpus), -1, 0);
	return *fd > 0;
}

static void *do_nothing(void *unused)
{
	return unused;
}

/* For the meters that follow this process. */
bool spawn(void)
{
	bool executes = one_in(4);
	pthread_t thread;
	pid_t child;

	if (one_in(2))
		return !pthread_create(&thread, NULL, do_nothing, NULL) && !pthread_join(thread, NULL);
	child = start_child();
	if (!child)
		_exit(executes && execl("/bin/true", "true", NULL));
	await_child(child);
	return true;
}

bool kill_client(void)
{
	pid_t victim;

	begin(&shared->zeroing, 1);
	victim = start_child();
	if (!victim) {
		is_victim = true;
		close_meters();
		for (;;)
			run_operation();
	}
	usleep(up_to(8000));
	kill(victim, SIGKILL);
	await_child(victim);
	end(&shared->zeroing, 1);
	return true;
}

bool try_unload(void)
{
	int fd = require(open(one_in(2) ? "counts" : random_folder_file("value"), O_RDONLY), "open");

	refused(syscall(SYS_delete_module, "pmucount", O_NONBLOCK), "unloading with a file open");
	close(fd);
	return true;
}
