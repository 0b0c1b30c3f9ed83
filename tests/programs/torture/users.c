// SPDX-License-Identifier: GPL-2.0
/* An ordinary user, in the midst of root's doings. */
#include <sys/stat.h>

#include "../workload.h"
#include "torture.h"

enum { NOBODY = 65534, WORK = 20000, OVERHEAD = 4000 };

static void try_what_is_forbidden(int meter)
{
	refused(open("counts", O_RDONLY), "a user's open of counts");
	refused(write(meter, "cycles", 6), "a user's count of all CPUs");
	refused(ioctl(meter, PMUCOUNT_SET_SCOPE, &(struct pmucount_scope){ PMUCOUNT_SCOPE_TASK, getppid() }),
		"a user's count of root's task");
}

static void count_own_work(int meter)
{
	struct pmucount_scope scope = { PMUCOUNT_SCOPE_TASK | (one_in(2) ? PMUCOUNT_SCOPE_INHERIT : 0) };
	const char *event = machine.counts_instructions ? "instructions" : "cycles";
	struct pmucount_reading reading;

	if (!accepted(ioctl(meter, PMUCOUNT_SET_SCOPE, &scope), "a user's scope"))
		return;
	refused(write(meter, "cycles:k", 8), "a user's count of the kernel");
	if (this_round.samples && one_in(2))
		accepted(ioctl(meter, PMUCOUNT_SET_SAMPLING, &(struct pmucount_sampling){ 100000 }), "sampling");
	if (!accepted(write(meter, event, strlen(event)), "a user's event") ||
	    !accepted(ioctl(meter, PMUCOUNT_START), "a user's start"))
		return;
	run_instructions(WORK);
	sched_yield();
	require(read(meter, &reading, sizeof(reading)), "a user's read");
	/* QEMU counts the instructions of all its CPUs together. */
	if (machine.counts_instructions && machine.cpus == 1 && reading.state == PMUCOUNT_EXACT &&
	    (reading.total < WORK || reading.total > WORK + OVERHEAD))
		fail("a user's work of %d was counted as %llu", WORK, (unsigned long long)reading.total);
}

bool act_as_user(void)
{
	pid_t child;
	int meter;

	require(chmod("/dev/pmucount", 0666), "opening the device up");
	child = start_child();
	if (!child) {
		require(setuid(NOBODY), "setuid");
		meter = require(open("/dev/pmucount", O_RDWR), "a user's open");
		try_what_is_forbidden(meter);
		count_own_work(meter);
		_exit(0);
	}
	await_child(child);
	return true;
}
