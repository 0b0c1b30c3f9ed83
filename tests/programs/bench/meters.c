// SPDX-License-Identifier: GPL-2.0
/* The rows for programs: meters, tasks and the in-kernel API. */
#include <signal.h>

#include "bench.h"

#define FAMILY	(PMUCOUNT_SCOPE_TASK | PMUCOUNT_SCOPE_INHERIT)

static int meter;

/* In the meter rows, the size is the number of meters that count at once. */
static void open_other_meters(void)
{
	for (int i = 1; i < size; i++)
		open_meter(0, "cycles");
}

static void perf_open_others(void)
{
	for (int i = 1; i < size; i++)
		open_perf_event((struct perf_event_attr){ }, -1, 0, -1);
}

static void open_and_close(void)
{
	close(open_meter(0, "cycles"));
}

static void perf_open_and_close(void)
{
	perf_open(1, -1, 0);
	perf_close();
}

/* tests/modules/read_cost.c does the reads when it is loaded, and reports their time. */
static void perf_in_kernel(void)
{
	shell("insmod /root/pmucount.ko && insmod /root/read_cost.ko perf=1");
}

static void ours_in_kernel(void)
{
	shell("insmod /root/read_cost.ko");
}

static double kernel_instructions(operation *run)
{
	run();
	return module_parameter("read_cost", "ps") / 1000.0 / ns_per_instruction();
}

static void yield(void)
{
	sched_yield();
}

/* A yield to a partner that yields back is a switch out and a switch in. */
static double switch_instructions(void)
{
	pid_t partner;
	double cost;

	/* The fair scheduler is free to ignore a yield. */
	must(sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 1 }), "sched_setscheduler");
	partner = must(fork(), "fork");
	while (!partner)
		sched_yield();
	cost = instructions(yield);
	kill(partner, SIGKILL);
	waitpid(partner, NULL, 0);
	must(sched_setscheduler(0, SCHED_OTHER, &(struct sched_param){ 0 }), "sched_setscheduler");
	return cost;
}

static void fork_and_wait(void)
{
	pid_t child = must(fork(), "fork");

	if (!child)
		_exit(0);
	waitpid(child, NULL, 0);
}

static double fork_instructions(void)
{
	return instructions(fork_and_wait);
}

/* In the task rows, the size is the number of tasks that are counted. The others sleep. */
static void start_sleepers(void)
{
	int lifeline[2];

	write_text("/proc/sys/kernel/threads-max", "4096");
	must(pipe(lifeline), "pipe");
	for (int i = 1; i < size; i++) {
		if (!must(fork(), "fork")) {
			close(meter);
			close(lifeline[1]);
			_exit(read(lifeline[0], buffer, 1));
		}
	}
	sleep(1);
}

static double added_to(double (*cost)(void), operation *start_counting)
{
	double plain;

	/* perf takes its hook away a second after its last task event. */
	sleep(2);
	plain = cost();
	start_counting();
	return cost() - plain;
}

static double added_to_switch(operation *start_counting)
{
	return added_to(switch_instructions, start_counting);
}

static double added_to_fork(operation *start_counting)
{
	return added_to(fork_instructions, start_counting);
}

/* The machine is counted, and a task was until lately. */
static void perf_stop_following(void)
{
	perf_open_thread();
	perf_close();
	perf_open_machine();
	sleep(2);
}

static void stop_following(void)
{
	open_thread();
	close_library();
	select_events();
	sleep(2);
}

static void follow_family(void)
{
	meter = open_meter(FAMILY, "cycles");
	start_sleepers();
}

static void perf_follow_family(void)
{
	meter = -1;
	perf_open(1, 0, INHERITED);
	start_sleepers();
}

const struct row meter_rows[] = {
	{ "meter-open", { perf_open_others, perf_open_and_close },
	  { open_other_meters, open_and_close }, instructions },
	{ "kernel-read", { NULL, perf_in_kernel }, { NULL, ours_in_kernel }, kernel_instructions },
	{ "switch", { NULL, perf_open_thread }, { NULL, open_thread }, added_to_switch },
	{ "switch-after", { NULL, perf_stop_following }, { NULL, stop_following }, added_to_switch },
	{ "tasks-switch", { NULL, perf_follow_family }, { NULL, follow_family }, added_to_switch },
	{ "tasks-fork", { NULL, perf_follow_family }, { NULL, follow_family }, added_to_fork },
	{ }
};
