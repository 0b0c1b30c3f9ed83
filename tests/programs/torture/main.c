// SPDX-License-Identifier: GPL-2.0
/*
 * torture SEED FIRST_ROUND ROUNDS OPERATIONS: each round loads the module, has
 * several processes share OPERATIONS random operations, and unloads it as they left it.
 * With $TRACE set, it lists each operation.
 */
#include <glob.h>
#include <signal.h>

#include "torture.h"

enum { WORKERS = 4 };

struct machine machine;
struct shared *shared;
struct round this_round;
char scratch[1 << 16];

static void load(const char *parameters)
{
	int fd = require(open("/root/pmucount.ko", O_RDONLY), "pmucount.ko");

	require(syscall(SYS_finit_module, fd, parameters, 0), "loading");
	close(fd);
	require(chdir(ROOT), ROOT);
}

static void unload(void)
{
	require(chdir("/"), "/");
	for (int tries = 0; syscall(SYS_delete_module, "pmucount", O_NONBLOCK); tries++) {
		if (errno != EWOULDBLOCK || tries == 10000)
			require(-1, "unloading");
		usleep(1000);
	}
	refused(access(ROOT, F_OK), "the directory of an unloaded module");
}

static const char *slurp(const char *path)
{
	int fd = require(open(path, O_RDONLY), path);

	scratch[require(read(fd, scratch, sizeof(scratch) - 1), path)] = '\0';
	close(fd);
	return scratch;
}

enum { ARM_INSTRUCTIONS = 0x08 };

/* From a line of "available". */
static void add_event(const char *line)
{
	unsigned int code = 0;

	if (machine.nr_events == MAX_NAMES || sscanf(line, "%95s %x", machine.events[machine.nr_events], &code) < 1)
		return;
	/* Without -icount, that one is rightly dead. No other may be. */
	machine.nr_events += machine.counts_instructions || code != ARM_INSTRUCTIONS;
}

static void explore(void)
{
	const char *text;
	glob_t folders;

	load("");
	machine.cpus = sysconf(_SC_NPROCESSORS_CONF);
	machine.counts_instructions = strstr(slurp("/etc/target"), "-icount");
	machine.suspends = !access("/sys/module/meddler", F_OK);
	text = slurp("info");
	machine.tasks = strstr(text, " tasks");
	machine.user_access = strstr(text, " user-access");
	machine.via_perf = strstr(text, "drive: perf");
	if (strstr(text, " increment"))
		machine.increment = "increment";
	else if (!access("/sys/module/incrementer", F_OK))
		machine.increment = "/sys/module/incrementer/parameters/times";

	if (machine.cpus > MAX_CPUS || glob("events/*", GLOB_MARK, NULL, &folders))
		fail("too many CPUs, or no counter");
	machine.folders = folders.gl_pathv;
	machine.nr_folders = folders.gl_pathc;
	add_event("cycles");
	add_event(machine.increment ? "SW_INCR" : "instructions");
	sprintf(scratch, "%savailable", machine.folders[machine.nr_folders - 1]);
	for (text = slurp(scratch); *text; text = strchr(text, '\n') + 1)
		add_event(text);
	unload();
}

/* Opens files while the module comes and goes. Any error will do. */
static pid_t start_knocker(void)
{
	static const char * const paths[] = {
		ROOT "counts", ROOT "meter", ROOT "snapshot", "/dev/pmucount"
	};
	pid_t child = start_child();

	while (!child) {
		int fd = open(PICK(paths), O_RDONLY);

		if (fd >= 0 && read(fd, scratch, sizeof(scratch)) >= 0)
			usleep(below(200));
		close(fd);
		usleep(up_to(8000));
	}
	return child;
}

static void stop_knocker(pid_t knocker)
{
	kill(knocker, SIGKILL);
	await_child(knocker);
}

static void plan_round(void)
{
	static const char * const filters[] = { "", "", ":u", NULL };

	this_round.nr_events = one_in(2) ? 2 : up_to(machine.nr_events);
	this_round.longest_list = one_in(16) ? PMUCOUNT_MAX_EVENTS + 8 : up_to(6);
	this_round.filter = PICK(filters);
	/* Without increments, the known work needs this filter. */
	if (!machine.increment && !one_in(4))
		this_round.filter = ":u";
	/* Without -icount, QEMU's timer for an overflow races with the CPU and zeroes counters. */
	this_round.samples = machine.counts_instructions || place.round % 2 == 0;
	this_round.checks_totals = machine.counts_instructions || !this_round.samples;
	choose_operations();
	for (unsigned int cpu = 1; cpu < machine.cpus; cpu++)
		set_online(cpu, !one_in(8));
}

/* Each operation has a seed of its own, so what it meets cannot change those that follow. */
static void work(unsigned int operations)
{
	uint64_t seed = next_random() + ((uint64_t)place.worker << 32);

	for (place.step = 0; place.step < operations; place.step++) {
		reseed(seed + place.step);
		run_operation();
		/* Or on one CPU, each would be done before the next began. */
		if (one_in(32))
			sched_yield();
	}
	_exit(0);
}

static void run_round(unsigned int operations)
{
	pid_t knocker, workers[WORKERS];
	int status;

	reseed((uint64_t)place.seed << 32 | place.round);
	plan_round();
	knocker = start_knocker();
	load(one_in(2) ? "select=cycles" : "");
	stop_knocker(knocker);

	for (unsigned int i = 0; i < WORKERS; i++) {
		workers[i] = start_child();
		if (!workers[i]) {
			place.worker = i + 1;
			work(operations / WORKERS);
		}
	}
	for (unsigned int i = 0; i < WORKERS; i++) {
		require(wait(&status), "wait");
		if (status)
			fail("a worker ended with status %#x", status);
	}

	knocker = start_knocker();
	unload();
	stop_knocker(knocker);
}

int main(int argc, char **argv)
{
	unsigned int first, rounds;

	if (argc != 5)
		errx(2, "usage: torture SEED FIRST_ROUND ROUNDS OPERATIONS");
	place.seed = strtoul(argv[1], NULL, 10);
	place.traced = getenv("TRACE");
	first = atoi(argv[2]);
	rounds = atoi(argv[3]);
	setlinebuf(stdout);
	shared = mmap(NULL, sizeof(*shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	require(shared == MAP_FAILED ? -1 : 0, "mmap");
	explore();

	for (place.round = first; place.round < first + rounds; place.round++) {
		run_round(atoi(argv[4]));
		printf("# round %u is done\n", place.round);
	}
	report_operations();
	printf("# figures: %lu operations, %u loads, %u totals compared, %u records, ",
	       operations_done(), rounds, shared->totals_compared, shared->records);
	printf("%u known counts exact, %u not exact\n", shared->known_exact, shared->known_inexact);
	if (!shared->totals_compared || !shared->known_exact)
		fail("there was no exact total to check");
	return 0;
}
