// SPDX-License-Identifier: GPL-2.0
/*
 * torture_limits meters|buffers|logs|tasks: takes until it is refused, gives all
 * back and does it again. Each time it prints how many it got, and the refusal.
 */
#include <errno.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <linux/pmucount.h>

#include "support.h"

enum { ROOM = PMUCOUNT_MAX_METERS + 1, FOLLOWERS = 256 };

static int meters[ROOM], nr_meters;

static int open_meter(void)
{
	int meter = open(ROOT "meter", O_RDWR);

	if (meter >= 0)
		meters[nr_meters++] = meter;
	return meter;
}

static int take_buffer(void)
{
	struct pmucount_sampling sampling = { .period = 1000000, .buffer_bytes = 1 << 20 };

	return ioctl(must(open_meter(), "meter"), PMUCOUNT_SET_SAMPLING, &sampling);
}

static int take_log(void)
{
	return ioctl(must(open_meter(), "meter"), PMUCOUNT_SET_INTERVAL, PMUCOUNT_MAX_INTERVAL_MS);
}

static int follow_self(void)
{
	struct pmucount_scope scope = { .flags = PMUCOUNT_SCOPE_TASK | PMUCOUNT_SCOPE_INHERIT };

	return ioctl(must(open_meter(), "meter"), PMUCOUNT_SET_SCOPE, &scope);
}

static void report(int taken, int error)
{
	char text[PMUCOUNT_ERROR_BYTES] = "";
	struct pmucount_buffer buffer = { (uintptr_t)text, sizeof(text), 0 };

	must(ioctl(meters[nr_meters - 1], PMUCOUNT_GET_ERROR, &buffer), "the error");
	printf("%d %s: %s\n", taken, strerror(error), text);
}

static void exhaust(int (*take)(void))
{
	int taken = 0;

	while (nr_meters < ROOM && take() >= 0)
		taken++;
	report(taken, errno);
}

static void add_child(const int *gate)
{
	if (must(fork(), "fork"))
		return;
	close(gate[1]);
	_exit(read(gate[0], meters, 1));
}

/* A task counts once for each meter that follows it, so a few children reach the limit. */
static void exhaust_tasks(void)
{
	struct pmucount_reading fits, overflows;
	struct pmucount_detail rows[65];
	struct pmucount_buffer by_cpu = { (uintptr_t)rows, sizeof(rows), PMUCOUNT_DETAILS_PER_CPU };
	int gate[2];

	must(pipe(gate), "pipe");
	while (nr_meters < FOLLOWERS)
		must(follow_self(), "following");
	must(write(meters[0], "cycles", 6), "cycles");
	must(ioctl(meters[0], PMUCOUNT_START), "starting");
	for (int tasks = FOLLOWERS; tasks < PMUCOUNT_MAX_TASKS; tasks += FOLLOWERS)
		add_child(gate);
	must(read(meters[0], &fits, sizeof(fits)), "reading");
	add_child(gate);
	must(read(meters[0], &overflows, sizeof(overflows)), "reading");
	must(ioctl(meters[0], PMUCOUNT_GET_DETAILS, &by_cpu), "reading by CPU");
	printf("states %u %u %u, ", fits.state, overflows.state, rows[1].state);
	exhaust(follow_self);
	close(gate[1]);
	while (wait(NULL) > 0)
		;
}

int main(int argc, char **argv)
{
	const char *what = argc == 2 ? argv[1] : "";

	must(setrlimit(RLIMIT_NOFILE, &(struct rlimit){ 2 * ROOM, 2 * ROOM }), "setrlimit");
	for (int pass = 0; pass < 2; pass++) {
		if (!strcmp(what, "meters"))
			exhaust(open_meter);
		else if (!strcmp(what, "buffers"))
			exhaust(take_buffer);
		else if (!strcmp(what, "logs"))
			exhaust(take_log);
		else if (!strcmp(what, "tasks"))
			exhaust_tasks();
		else
			errx(2, "usage: torture_limits meters|buffers|logs|tasks");
		while (nr_meters)
			close(meters[--nr_meters]);
	}
	return 0;
}
