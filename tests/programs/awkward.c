// SPDX-License-Identifier: GPL-2.0
/* awkward MODE [ARGUMENT...]: programs that are hard to count rightly, and unusual uses of the files. */
#include <errno.h>
#include <pthread.h>
#include <stdbool.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <linux/pmucount.h>

#include <libpmucount.h>

#include "support.h"
#include "workload.h"

#define MB	(1 << 20)

static char **arguments;

/* regions EVENTS: how many short regions of the first event are exact, and how many of those too low. */
static void regions(void)
{
	struct pmucount *counters = pmucount_open(arguments[0], 0);
	struct pmucount_reading readings[PMUCOUNT_MAX_EVENTS];
	int exact = 0, low = 0;

	if (!counters)
		errx(1, "%s", pmucount_error());
	for (int i = 0; i < 8000; i++) {
		pmucount_begin(counters);
		run_instructions(2000);
		pmucount_end(counters, readings);
		exact += readings->state == PMUCOUNT_EXACT;
		low += readings->state == PMUCOUNT_EXACT && readings->total < 2000;
	}
	printf("%d %d\n", exact, low);
}

/* bursts COUNT INSTRUCTIONS MICROSECONDS: works briefly at each multiple of that time. */
static void bursts(void)
{
	uint64_t period = atol(arguments[2]) * 1000ULL, at = now_ns() / period * period + period / 10;

	for (int left = atoi(arguments[0]); left--;) {
		at += period;
		clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME,
				&(struct timespec){ at / 1000000000, at % 1000000000 }, NULL);
		run_instructions(atol(arguments[1]));
	}
}

/* reset INSTRUCTIONS: that many, ARMv7's customary "PMCR |= P | C | E", and twice as many. */
static void reset(void)
{
	run_instructions(atol(arguments[0]));
#ifdef __arm__
	asm volatile("mrc p15, 0, r0, c9, c12, 0; orr r0, r0, #7; mcr p15, 0, r0, c9, c12, 0" : : : "r0");
#endif
	run_instructions(2 * atol(arguments[0]));
}

/* leave close|exit: freeing a large file is left to close(), or to the exit. */
static void leave(void)
{
	int fd = must(syscall(SYS_memfd_create, "large", 0), "memfd_create");

	must(fallocate(fd, 0, 0, 96 * MB), "fallocate");
	if (!strcmp(arguments[0], "close"))
		close(fd);
}

static void *run_leg(void *unused)
{
	pthread_t next;

	pthread_detach(pthread_self());
	while (pthread_create(&next, NULL, run_leg, unused))
		sched_yield();
	return NULL;
}

/* relay: each thread starts the next and ends, so one is nearly always being born. */
static void relay(void)
{
	pthread_t first;

	pthread_create(&first, NULL, run_leg, NULL);
	pause();
}

#ifdef __aarch64__
#include <linux/io_uring.h>

/* worker: one of io_uring's own threads reads zeroes. */
static void worker(void)
{
	struct io_uring_params ring = { };
	int fd = must(syscall(SYS_io_uring_setup, 1, &ring), "io_uring_setup");
	char *queue = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, fd, IORING_OFF_SQ_RING);
	struct io_uring_sqe *entry = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED, fd,
					  IORING_OFF_SQES);

	*entry = (struct io_uring_sqe){
		.opcode = IORING_OP_READ,
		.flags = IOSQE_ASYNC,
		.fd = must(open("/dev/zero", O_RDONLY), "/dev/zero"),
		.addr = (uintptr_t)malloc(32 * MB),
		.len = 32 * MB,
	};
	__atomic_store_n((unsigned int *)(queue + ring.sq_off.tail), 1, __ATOMIC_RELEASE);
	must(syscall(SYS_io_uring_enter, fd, 1, 1, IORING_ENTER_GETEVENTS, NULL, 0), "io_uring_enter");
}
#endif

/* writev FILE PIECE PIECE PIECE, as musl's stdio writes. */
static void write_pieces(void)
{
	struct iovec pieces[3];

	for (int i = 0; i < 3; i++)
		pieces[i] = (struct iovec){ arguments[1 + i], strlen(arguments[1 + i]) };
	must(writev(must(open(arguments[0], O_WRONLY), arguments[0]), pieces, 3), "writev");
}

/* readv FILE: prints how much it gives, when the first piece is one byte. */
static void read_pieces(void)
{
	static char first, rest[4096];
	struct iovec pieces[] = { { &first, 1 }, { rest, sizeof(rest) } };

	printf("%ld\n", must(readv(must(open(arguments[0], O_RDONLY), arguments[0]), pieces, 2), "readv"));
}

/* unstarted EVENTS: a meter is given them, and is open for a while. */
static void unstarted(void)
{
	must(write(must(open(ROOT "meter", O_RDWR), "meter"), arguments[0], strlen(arguments[0])), "write");
	usleep(50000);
}

static void expect_new_error(int meter, long result, const char *what)
{
	static char last[PMUCOUNT_ERROR_BYTES];
	char text[PMUCOUNT_ERROR_BYTES];
	struct pmucount_buffer into = { (uintptr_t)text, sizeof(text), 0 };

	must(ioctl(meter, PMUCOUNT_GET_ERROR, &into), "the error");
	if (result >= 0 || !strcmp(text, last))
		printf("%s ", what);
	memcpy(last, text, sizeof(last));
}

/* errors: prints the failures of a meter that leave its error as it was. */
static void errors(void)
{
	int meter = must(open(ROOT "meter", O_RDWR), "meter");
	char small[8], *nowhere = mmap(NULL, 64, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	must(write(meter, "cycles", 6), "write");
	expect_new_error(meter, ioctl(meter, PMUCOUNT_GET_DETAILS,
				      &(struct pmucount_buffer){ (uintptr_t)small, 8, 0 }), "short");
	expect_new_error(meter, ioctl(meter, PMUCOUNT_GET_DETAILS, nowhere), "argument");
	expect_new_error(meter, ioctl(meter, PMUCOUNT_GET_LOG, &(struct pmucount_buffer){ 0, 0, 9 }), "flags");
	expect_new_error(meter, read(meter, nowhere, 64), "read");
	expect_new_error(meter, ioctl(meter, _IO(PMUCOUNT_IOCTL, 0x7f)), "unknown");
	expect_new_error(meter, -(mmap(NULL, 1, PROT_READ, MAP_SHARED, meter, 0) == MAP_FAILED), "mmap");
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
		int arguments;
	} modes[] = {
		{ "regions", regions, 1 }, { "bursts", bursts, 3 }, { "reset", reset, 1 },
		{ "leave", leave, 1 }, { "writev", write_pieces, 4 }, { "readv", read_pieces, 1 },
		{ "unstarted", unstarted, 1 }, { "errors", errors, 0 }, { "relay", relay, 0 },
#ifdef __aarch64__
		{ "worker", worker, 0 },
#endif
	};

	arguments = argv + 2;
	for (size_t i = 0; i < sizeof(modes) / sizeof(*modes); i++) {
		if (argc == modes[i].arguments + 2 && !strcmp(argv[1], modes[i].name)) {
			modes[i].run();
			return 0;
		}
	}
	errx(2, "usage: awkward MODE [ARGUMENT...]");
}
