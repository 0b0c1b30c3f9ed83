/* SPDX-License-Identifier: GPL-2.0 */
#ifndef BENCH_H
#define BENCH_H

#include <stdbool.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <linux/pmucount.h>

#include "../support.h"
#include "../workload.h"

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof(*(array)))

typedef void operation(void);
typedef double yardstick(operation *run);

/* @prepare may be NULL, and so may @run where perf has nothing like it. */
struct side {
	operation *prepare, *run;
};

/* Asked for as NAME or NAME-SIZE. Each file has a table of these, which an empty one ends. */
struct row {
	const char *name;
	struct side perf, ours;
	yardstick *cost;
};

extern const struct row file_rows[], meter_rows[], region_rows[], background_rows[], tool_rows[];

/* main.c */
extern int size, cpus;
extern char buffer[1 << 16];
void shell(const char *format, ...);
long module_parameter(const char *module, const char *name);

/* measure.c */
int ns_per_instruction(void);
yardstick instructions;
long interrupts_so_far(const char *kind);

/* regions.c */
void open_thread(void);
void close_library(void);
void perf_open_thread(void);

/* events.c */
const char *event_list(int events);
void select_events(void);
int open_meter(unsigned int scope, const char *events);
enum { INHERITED = 1 };
void perf_open(int events, int pid, unsigned int flags);
void perf_open_machine(void);
void perf_read(void);
void perf_print(const char *format);
void perf_stop_start(void);
void perf_reset(void);
void perf_close(void);
operation *without_loop(operation *run);

#endif
