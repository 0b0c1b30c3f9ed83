// SPDX-License-Identifier: GPL-2.0
/*
 * torture_faults STEP STRIDE: fails the first allocation or user copy of STEP, then
 * the one STRIDE later, and so on to its last. Prints how many made STEP fail.
 * It works on the counter whose folder is linked to from /tmp/folder.
 */
#include <errno.h>
#include <glob.h>
#include <stdbool.h>
#include <sys/ioctl.h>
#include <linux/pmucount.h>

#include "support.h"

#define FOLDER	"/tmp/folder/"

enum { PLENTY = 1000000, STATE_BYTES = 4096 };

static int fail_nth, make_it_fail, meter = -1;

/* With a failure pending, this very write may be the one to fail. */
static void arm(long nth)
{
	char text[16];

	while (pwrite(fail_nth, text, sprintf(text, "%ld", nth), 0) < 0)
		if (errno != EFAULT)
			err(1, "fail-nth");
}

/* Returns how far off the failure still was, so 0 if it has happened. */
static long disarm(void)
{
	char text[16] = "";
	long left = pread(fail_nth, text, sizeof(text) - 1, 0) < 0 ? 1 : atol(text);

	arm(0);
	return left;
}

static int put(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY), result = fd < 0 ? -1 : write(fd, text, strlen(text));
	int error = errno;

	close(fd);
	errno = error;
	return result;
}

static int load_with(const char *parameters)
{
	static int module;

	module = module ?: must(open("/root/pmucount.ko", O_RDONLY), "pmucount.ko");
	return syscall(SYS_finit_module, module, parameters, 0);
}

static int load(void)
{
	return load_with("select=cycles:u");
}

static int select_events(void)
{
	return put("select", "cycles:u instructions:u cycles:u");
}

static int enable_folder(void)
{
	return put(FOLDER "enable", "1");
}

static int change_event(void)
{
	return put(FOLDER "event", "instructions:u");
}

static int resume(void)
{
	return put("enable", "1");
}

static int start_log(void)
{
	return put("interval", "1000");
}

static int start_sampling(void)
{
	return put(FOLDER "count", "100000000");
}

static int set_up_meter(__u32 flags, __u64 period)
{
	static struct pmucount_detail details[1024];
	struct pmucount_buffer buffer = { (uintptr_t)details, sizeof(details), PMUCOUNT_DETAILS_PER_CPU };
	struct pmucount_sampling sampling = { .period = period };
	struct pmucount_scope scope = { .flags = flags };

	meter = open("meter", O_RDWR);
	if (meter < 0 || ioctl(meter, PMUCOUNT_SET_SCOPE, &scope) ||
	    (period && ioctl(meter, PMUCOUNT_SET_SAMPLING, &sampling)) ||
	    write(meter, "cycles:u", 8) < 0 || ioctl(meter, PMUCOUNT_SET_INTERVAL, 1000) ||
	    ioctl(meter, PMUCOUNT_START))
		return -1;
	return ioctl(meter, PMUCOUNT_GET_DETAILS, &buffer);
}

static int task_meter(void)
{
	return set_up_meter(PMUCOUNT_SCOPE_TASK | PMUCOUNT_SCOPE_THREADS, 100000000);
}

static int user_access_meter(void)
{
	return set_up_meter(PMUCOUNT_SCOPE_TASK | PMUCOUNT_SCOPE_USER_ACCESS, 0);
}

enum start { UNLOADED, COUNTING, FOLDER_COUNTING, AT_REST };

static const struct step {
	const char *name;
	int (*run)(void);
	enum start start;
	bool large;		/* it allocates a buffer */
	const char *thread;	/* that does the allocating, if not this one */
} steps[] = {
	{ "load", load, UNLOADED, false, NULL },
	{ "first-cpu", load, UNLOADED, false, "cpuhp/0\n" },
	{ "second-cpu", load, UNLOADED, false, "cpuhp/1\n" },
	{ "select", select_events, FOLDER_COUNTING, false, NULL },
	{ "enable", enable_folder, COUNTING, false, NULL },
	{ "event", change_event, FOLDER_COUNTING, false, NULL },
	{ "resume", resume, AT_REST, false, NULL },
	{ "log", start_log, COUNTING, true, NULL },
	{ "sampling", start_sampling, FOLDER_COUNTING, true, NULL },
	{ "meter", task_meter, COUNTING, true, NULL },
	{ "user-access", user_access_meter, AT_REST, false, NULL },
};

static char *append_file(char *text, const char *path)
{
	int fd = open(path, O_RDONLY);
	long length = fd < 0 ? 0 : read(fd, text, STATE_BYTES / 8);

	close(fd);
	text += length < 0 ? 0 : length;
	*text = '\0';
	return text;
}

static void open_fail_nth(const char *thread)
{
	char path[64] = "/proc/self/fail-nth", name[STATE_BYTES];
	glob_t names;

	if (thread && !glob("/proc/[0-9]*/comm", 0, NULL, &names)) {
		for (char **file = names.gl_pathv; *file; file++) {
			append_file(name, *file);
			if (!strcmp(name, thread))
				sprintf(path, "/proc/%d/fail-nth", atoi(*file + strlen("/proc/")));
		}
	}
	fail_nth = must(open(path, O_RDWR), path);
}

/* The settings, and each row's state. */
static void describe(char *text)
{
	static const char * const files[] = {
		ROOT "select", ROOT "enable", ROOT "interval", FOLDER "event",
		FOLDER "enable", FOLDER "count",
	};
	struct pmucount_reading readings[8];
	int fd = open(ROOT "snapshot", O_RDONLY);
	long size = read(fd, readings, sizeof(readings));

	close(fd);
	for (size_t i = 0; i < sizeof(files) / sizeof(*files); i++)
		text = append_file(text, files[i]);
	for (long i = 0; i < size / (long)sizeof(*readings); i++)
		text += sprintf(text, "state %u\n", readings[i].state);
}

static void prepare(enum start start)
{
	if (start == UNLOADED)
		return;
	must(load(), "loading");
	must(chdir(ROOT), ROOT);
	write_text(FOLDER "event", "cycles:u");
	if (start != COUNTING)
		must(enable_folder(), "enabling");
	if (start == AT_REST) {
		write_text("enable", "0");
		/* Another's start makes a stopped list give up its counters at once. */
		must(set_up_meter(0, 0), "a meter");
		close(meter);
	}
}

/* Every CPU counts, and no counter is still held. */
static void check_health(long nth)
{
	struct pmucount_reading readings[2];
	int fd;

	write_text(FOLDER "enable", "0");
	write_text(ROOT "select", "cycles:u@0 cycles:u@1");
	write_text(ROOT "enable", "1");
	write_text(ROOT "reset", "1");
	fd = must(open(ROOT "snapshot", O_RDONLY), "snapshot");
	must(read(fd, readings, sizeof(readings)), "snapshot");
	close(fd);
	for (int i = 0; i < 2; i++)
		if (readings[i].state != PMUCOUNT_EXACT || !readings[0].total)
			errx(1, "after failure %ld, row %d has state %u", nth, i, readings[i].state);
}

/* The kernel's loader complains of its own failures, so start after its large allocations. */
static long loader_allocations(void)
{
	char too_long[2048] = "select=";

	memset(too_long + strlen(too_long), 'x', 1100);
	arm(PLENTY);
	load_with(too_long);
	return PLENTY - disarm() + 20;
}

static void starve(bool on)
{
	while (pwrite(make_it_fail, on ? "1" : "0", 1, 0) < 0)
		if (errno != EFAULT)
			err(1, "make-it-fail");
}

/*
 * A large allocation survives one failure by turning to vmalloc(). So with
 * @lasting, every slab allocation after the one that fails does too.
 *
 * Returns whether the failure came before the step's end.
 */
static bool attempt(const struct step *step, long nth, bool lasting, long *refusals)
{
	char before[STATE_BYTES], after[STATE_BYTES];
	int result, error;
	bool reached;

	prepare(step->start);
	describe(before);
	starve(lasting);
	arm(nth);
	result = step->run();
	error = errno;
	reached = !disarm();
	starve(false);
	close(meter);
	meter = -1;

	if (result < 0) {
		++*refusals;
		if (!reached || (error != ENOMEM && error != EFAULT))
			errx(1, "failure %ld gives \"%s\"", nth, strerror(error));
		describe(after);
		if (strcmp(before, after))
			errx(1, "failure %ld has changed\n%sinto\n%s", nth, before, after);
		if (step->start == UNLOADED && !access(ROOT, F_OK))
			errx(1, "failure %ld leaves the directory behind", nth);
		if (step->start == UNLOADED)
			return true;
		must(step->run(), "a second try");
		close(meter);
		meter = -1;
	}
	check_health(nth);
	must(chdir("/"), "/");
	must(syscall(SYS_delete_module, "pmucount", O_NONBLOCK), "unloading");
	return reached;
}

int main(int argc, char **argv)
{
	const struct step *step = steps, *end = steps + sizeof(steps) / sizeof(*steps);
	long stride = argc == 3 ? atol(argv[2]) : 0, nth = 1, refusals = 0;

	while (stride > 0 && step < end && strcmp(step->name, argv[1]))
		step++;
	if (stride < 1 || step == end)
		errx(2, "usage: torture_faults STEP STRIDE");
	open_fail_nth(step->thread);
	make_it_fail = must(open("/proc/self/make-it-fail", O_WRONLY), "make-it-fail");
	if (step->start == UNLOADED && !step->thread)
		nth = loader_allocations();
	while (attempt(step, nth, false, &refusals))
		nth += stride;
	for (nth = 1; step->large && attempt(step, nth, true, &refusals);)
		nth += stride;
	printf("%ld\n", refusals);
	return 0;
}
