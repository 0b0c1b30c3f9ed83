// SPDX-License-Identifier: GPL-2.0
/* The rows for the files that a shell uses. The size is the number of events. */
#include <glob.h>

#include "bench.h"

static const char *list;
static int fd;

static void open_file(const char *path, int flags)
{
	fd = must(open(path, flags), path);
}

static void get(void)
{
	if (pread(fd, buffer, sizeof(buffer), 0) <= 0)
		err(1, "pread");
}

#define put(text)	must(pwrite(fd, text, strlen(text), 0), text)

static void put_zero(void)
{
	put("0");
}

static void put_one(void)
{
	put("1");
}

static void put_zero_one(void)
{
	put("0");
	put("1");
}

/* The first counter, which is the cycle counter if there is one. */
static void enter_folder(const char *pattern)
{
	glob_t found;

	if (glob(pattern, 0, NULL, &found))
		errx(1, "no folder %s", pattern);
	must(chdir(found.gl_pathv[0]), "chdir");
	write_text("event", "cycles");
	write_text("enable", "1");
	/* Twelve digits, as after some minutes, since text costs by the digit. */
	write_text("value", "100000000000");
}

#define AT_TOP(function, path, flags)		\
static void function(void)			\
{						\
	select_events();			\
	open_file(path, flags);			\
}

#define IN_FOLDER(function, folder, path, flags)	\
static void function(void)				\
{							\
	enter_folder("events/*_" folder);		\
	open_file(path, flags);				\
}

AT_TOP(open_snapshot, "snapshot", O_RDONLY)
AT_TOP(open_counts, "counts", O_RDONLY)
AT_TOP(open_enable, "enable", O_WRONLY)
AT_TOP(open_reset, "reset", O_WRONLY)
AT_TOP(open_info, "info", O_RDONLY)
AT_TOP(open_selected, "select", O_RDONLY)
AT_TOP(open_interval, "interval", O_WRONLY)
AT_TOP(open_increment, "increment", O_WRONLY)
IN_FOLDER(open_value, "c*", "value", O_RDWR)
IN_FOLDER(open_per_cpu, "c*", "per_cpu", O_RDONLY)
IN_FOLDER(open_key, "c*", "key", O_RDONLY)
IN_FOLDER(open_folder_enable, "c*", "enable", O_WRONLY)
IN_FOLDER(open_count, "c*", "count", O_WRONLY)
IN_FOLDER(open_event, "cnt0", "event", O_WRONLY)
IN_FOLDER(open_available, "cnt0", "available", O_RDONLY)

static void open_error(void)
{
	shell("! echo nonsense 2>/dev/null >select");
	open_file("error", O_RDONLY);
}

static void open_floor(void)
{
	fd = load_floor();
}

static void open_and_close_floor(void)
{
	close(must(open(FLOOR, O_RDONLY), FLOOR));
}

static void claim_at_floor(void)
{
	must(ioctl(fd, FLOOR_CLAIM), "claim");
}

static void call_at_floor(void)
{
	must(ioctl(fd, FLOOR_CALL), "call");
}

static void perf_print_counts(void)
{
	perf_print("cycles                   %1$15llu exact       100.0%% 0.%1$06llu %1$llu\n");
}

static void perf_print_per_cpu(void)
{
	perf_print("0 %llu\n");
}

static void make_list(void)
{
	list = event_list(size);
}

static void select_and_free(void)
{
	write_text(ROOT "select", list);
	write_text(ROOT "select", "\n");
}

static void perf_open_and_close(void)
{
	perf_open_machine();
	perf_close();
}

static void change_event(void)
{
	put("instructions");
	put("cycles");
}

/* perf cannot change an event. */
static void perf_change_event(void)
{
	perf_open_and_close();
	perf_open_and_close();
}

static void change_interval(void)
{
	put("1000");
}

static void change_period(void)
{
	put("2000000000");
	put("1000000000");
}

static void perf_open_sampler(void)
{
	fd = open_perf_event((struct perf_event_attr){ .sample_period = 1000000000 }, -1, 0, -1);
}

static void perf_change_period(void)
{
	must(ioctl(fd, PERF_EVENT_IOC_PERIOD, &(uint64_t){ 2000000000 }), "period");
	must(ioctl(fd, PERF_EVENT_IOC_PERIOD, &(uint64_t){ 1000000000 }), "period");
}

static void open_for_everything(void)
{
	make_list();
	open_file("counts", O_RDONLY);
}

static void do_everything(void)
{
	write_text(ROOT "select", list);
	get();
	write_text(ROOT "enable", "0");
	write_text(ROOT "enable", "1");
	write_text(ROOT "reset", "1");
	write_text(ROOT "select", "\n");
}

static void perf_do_everything(void)
{
	perf_open_machine();
	perf_read();
	perf_stop_start();
	perf_reset();
	perf_close();
}

const struct row file_rows[] = {
	{ "floor", { perf_open_machine, perf_read }, { open_floor, get }, instructions },
	{ "floor-open", { NULL, perf_open_and_close }, { open_floor, open_and_close_floor }, instructions },
	{ "floor-write", { perf_open_machine, perf_reset }, { open_floor, put_one }, instructions },
	{ "floor-count", { perf_open_sampler, perf_change_period }, { open_floor, change_period },
	  instructions },
	{ "floor-claim", { NULL, perf_open_and_close }, { open_floor, claim_at_floor }, instructions },
	{ "floor-call", { perf_open_machine, perf_read }, { open_floor, call_at_floor }, instructions },
	{ "floor-irqs-off", { NULL, perf_do_everything }, { open_floor, claim_at_floor }, interrupts_off },
	{ "snapshot", { perf_open_machine, perf_read }, { open_snapshot, get }, instructions },
	{ "value", { perf_open_machine, perf_read }, { open_value, get }, instructions },
	{ "counts", { perf_open_machine, perf_print_counts }, { open_counts, get }, instructions },
	{ "per-cpu", { perf_open_machine, perf_print_per_cpu }, { open_per_cpu, get }, instructions },
	{ "stop-start", { perf_open_machine, perf_stop_start }, { open_enable, put_zero_one },
	  instructions },
	{ "folder-stop-start", { perf_open_machine, perf_stop_start },
	  { open_folder_enable, put_zero_one }, instructions },
	{ "reset", { perf_open_machine, perf_reset }, { open_reset, put_one }, instructions },
	{ "preset", { perf_open_machine, perf_reset }, { open_value, put_zero }, instructions },
	{ "select", { NULL, perf_open_and_close }, { make_list, select_and_free }, instructions },
	{ "event", { NULL, perf_change_event }, { open_event, change_event }, instructions },
	{ "count", { perf_open_sampler, perf_change_period }, { open_count, change_period },
	  instructions },
	{ "selected", { }, { open_selected, get }, instructions },
	{ "info", { }, { open_info, get }, instructions },
	{ "available", { }, { open_available, get }, instructions },
	{ "key", { }, { open_key, get }, instructions },
	{ "error", { }, { open_error, get }, instructions },
	{ "interval", { }, { open_interval, change_interval }, instructions },
	{ "increment", { }, { open_increment, put_one }, instructions },
	{ "irqs-off", { NULL, perf_do_everything }, { open_for_everything, do_everything },
	  interrupts_off },
	{ }
};
