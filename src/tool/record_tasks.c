// SPDX-License-Identifier: GPL-2.0
/* Names and mappings, from /proc. They reach the file only once a sample needs them. */
#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <sys/param.h>

#include "record_perf.h"

#define NR_BUCKETS		1024
/* Fields of /proc/PID/stat, numbered as in proc(5). */
#define STAT_STATE		3
#define STAT_PARENT		4
#define STAT_FLAGS		9
#define STAT_START_CODE		26
#define STAT_START_STACK	28
#define FLAG_FORKED_NO_EXEC	0x40

/* Where an exec put the code and the stack. All 0 for a kernel thread or a task that has ended. */
struct image {
	uint64_t fields[STAT_START_STACK - STAT_START_CODE + 1];
};

struct status {
	char name[TASK_NAME_BYTES];
	pid_t parent;
	bool awaits_exec;
	struct image image;
};

struct task {
	struct task *next;
	pid_t tid;
	char name[TASK_NAME_BYTES];	/* empty if it ended unseen */
	bool name_written;
	bool gone;
	uint64_t looked_ns;

	/* The rest is of a process, and kept by its first thread. */
	struct maps maps;
	struct status status;
	bool traced;
	enum { UNDECIDED, INCLUDED, EXCLUDED } membership;
};

static struct task *buckets[NR_BUCKETS];

static struct task *get_task(pid_t tid)
{
	struct task **link = &buckets[(unsigned int)tid % NR_BUCKETS];

	while (*link && (*link)->tid != tid)
		link = &(*link)->next;
	if (!*link) {
		*link = allocate(1, sizeof(**link));
		(*link)->tid = tid;
		(*link)->maps.pid = tid;
	}
	return *link;
}

/* Returns the whole file, until the next call; or "" if the task has gone. */
static char *read_proc(pid_t tid, const char *name)
{
	static char *text, nothing[1];
	static size_t room;
	ssize_t size = 0;
	char path[64];
	FILE *file;

	snprintf(path, sizeof(path), "/proc/%d/task/%d/%s", tid, tid, name);
	file = fopen(path, "re");
	if (file) {
		size = getdelim(&text, &room, '\0', file);
		fclose(file);
	}
	return size > 0 ? text : nothing;
}

static bool read_status(pid_t tid, struct status *status)
{
	char *text = read_proc(tid, "stat");
	char *name = strchr(text, '('), *rest = name ? strrchr(name, ')') : NULL;

	*status = (struct status){ };
	if (!rest || rest[1] != ' ')
		return false;
	memcpy(status->name, name + 1, MIN(rest - name - 1, TASK_NAME_BYTES - 1));
	rest += strlen(") ");
	for (int field = STAT_STATE; field <= STAT_START_STACK && rest; field++) {
		uint64_t number = strtoull(strsep(&rest, " "), NULL, 10);

		if (field == STAT_PARENT)
			status->parent = number;
		else if (field == STAT_FLAGS)
			status->awaits_exec = number & FLAG_FORKED_NO_EXEC;
		else if (field >= STAT_START_CODE)
			status->image.fields[field - STAT_START_CODE] = number;
	}
	return true;
}

static void set_name(struct task *task, const char *name)
{
	task->name_written &= !strcmp(task->name, name);
	memmove(task->name, name, TASK_NAME_BYTES);
}

/*
 * Looks at @process through @thread, and returns whether that still has its memory. A traced
 * process with a new image is about to stop and say so; the samples in hand are of the old one.
 */
static bool look(struct task *process, struct task *thread, bool is_stopped)
{
	char *maps = duplicate(read_proc(thread->tid, "maps"));
	struct status status;
	bool exists = read_status(thread->tid, &status);
	bool has_memory = *maps && status.image.fields[0];
	bool is_early = process->traced && !is_stopped &&
			memcmp(&status.image, &process->status.image, sizeof(status.image));

	thread->looked_ns = now_ns();
	thread->gone &= !exists;
	if (exists && !is_early)
		set_name(thread, status.name);
	if (has_memory && !is_early) {
		maps_update(&process->maps, maps, thread->looked_ns);
		process->status.image = status.image;
		process->looked_ns = thread->looked_ns;
	}
	if (exists && thread == process) {
		process->status.parent = status.parent;
		process->status.awaits_exec = has_memory ? status.awaits_exec :
							   process->status.awaits_exec;
	}
	free(maps);
	return has_memory;
}

/* Looks only if the latest look was before @time_ns, so at most once for each batch of samples. */
static void catch_up(struct task *process, struct task *thread, uint64_t time_ns)
{
	bool has_memory = false;

	if (thread->looked_ns >= time_ns || !thread->tid)
		return;
	if (thread != process)
		has_memory = look(process, thread, false);
	if (thread == process || !has_memory || !*process->name)
		has_memory |= look(process, process, false);
	/* It has ended, quite likely as another program at the same addresses. */
	if (!has_memory && !process->traced && process->status.awaits_exec)
		maps_distrust(&process->maps);
	if (!*thread->name)
		set_name(thread, process->name);
}

void tasks_start(const struct recording *recording)
{
	static const char idle_name[TASK_NAME_BYTES] = "swapper";
	const struct target *target = &recording->target;
	pid_t pid = target->pid ?: recording->child;
	DIR *directory = opendir("/proc");
	struct dirent *entry;

	if (!directory)
		err(EXIT_FAILURE, "cannot read /proc");
	while ((target->all_cpus || recording->filtered) && (entry = readdir(directory))) {
		struct task *process = get_task(atoi(entry->d_name));

		process->membership = EXCLUDED;
		if (target->all_cpus)
			catch_up(process, process, now_ns());
	}
	closedir(directory);
	set_name(get_task(0), idle_name);
	if (pid) {
		get_task(pid)->membership = INCLUDED;
		look(get_task(pid), get_task(pid), false);
	}
}

void tasks_stopped(pid_t tid, bool after_exec)
{
	const char *line = strstr(read_proc(tid, "status"), "\nTgid:");
	struct task *process = get_task(line ? atoi(line + strlen("\nTgid:")) : tid);

	if (after_exec)
		maps_clear(&process->maps);
	look(process, get_task(tid), true);
	process->traced = true;
	process->membership = INCLUDED;
}

/* A process that is new belongs if its parent does. */
static bool is_included(struct task *process)
{
	if (process->membership == UNDECIDED) {
		process->membership = EXCLUDED;
		catch_up(process, process, now_ns());
		if (process->status.parent && is_included(get_task(process->status.parent)))
			process->membership = INCLUDED;
	}
	return process->membership == INCLUDED;
}

bool tasks_include(const struct pmucount_sample *sample)
{
	return is_included(get_task(sample->pid));
}

bool tasks_describe(const struct pmucount_sample *sample, const char **name)
{
	struct task *process = get_task(sample->pid), *thread = get_task(sample->tid);

	catch_up(process, thread, sample->time_ns);
	if (*thread->name && !thread->name_written)
		write_name(sample->pid, sample->tid, thread->name);
	thread->name_written = true;
	*name = *process->name ? process->name : UNKNOWN_NAME;
	for (int i = 0; i < sample->user_frames; i++)
		maps_describe(&process->maps, sample->chain[sample->kernel_frames + i],
			      sample->time_ns);
	return sample->type == PMUCOUNT_SAMPLE_KERNEL ||
	       maps_describe(&process->maps, sample->pc, sample->time_ns);
}

void tasks_sweep(void)
{
	for (int i = 0; i < NR_BUCKETS; i++) {
		struct task **link = &buckets[i], *task;

		while ((task = *link)) {
			bool was_gone = task->gone;

			task->gone = task->tid && kill(task->tid, 0) && errno == ESRCH;
			if (!was_gone || !task->gone) {
				link = &task->next;
				continue;
			}
			*link = task->next;
			maps_clear(&task->maps);
			free(task);
		}
	}
}
