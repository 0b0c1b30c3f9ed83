// SPDX-License-Identifier: GPL-2.0
/* Operations on the files that everybody shares. */
#include <poll.h>

#include "torture.h"

bool put(const char *path, const char *text)
{
	int fd = require(open(path, O_WRONLY | O_TRUNC), path);
	bool taken = accepted(write(fd, text, strlen(text)), path);

	close(fd);
	return taken;
}

static bool put_zeroing(const char *path, const char *text)
{
	bool taken;

	begin(&shared->zeroing, 1);
	taken = put(path, text);
	end(&shared->zeroing, 1);
	return taken;
}

static const char *decimal(unsigned long long number)
{
	static char text[24];

	snprintf(text, sizeof(text), "%llu\n", number);
	return text;
}

bool read_snapshot(void)
{
	static struct pmucount_reading last[PMUCOUNT_MAX_EVENTS], now[PMUCOUNT_MAX_EVENTS + 1];
	static unsigned int last_era, last_count;
	unsigned int era = shared->zeroing.ended, count;
	static int fd;

	fd = fd ?: require(open("snapshot", O_RDONLY), "snapshot");
	count = require(pread(fd, now, sizeof(now), 0), "snapshot") / sizeof(*now);
	if (count > PMUCOUNT_MAX_EVENTS)
		fail("snapshot has %u rows", count);
	if (is_victim || !quiet_since(&shared->zeroing, era))
		return true;
	if (era != last_era || !last_count)
		memset(last, 0, count * sizeof(*last));
	else if (count != last_count)
		fail("snapshot has gone from %u rows to %u", last_count, count);
	compare_totals(last, now, count);
	last_era = era;
	last_count = count;
	return true;
}

bool read_value(void)
{
	static struct {
		struct pmucount_reading last;
		unsigned int era;
		int fd;
	} values[MAX_NAMES];
	unsigned int folder = below(machine.nr_folders), era = shared->zeroing.ended;
	typeof(*values) *value = &values[folder];
	struct pmucount_reading now = {};
	char text[32] = "", *rest;

	if (!value->fd) {
		sprintf(scratch, "%svalue", machine.folders[folder]);
		value->fd = require(open(scratch, O_RDONLY), scratch);
	}
	if (!accepted(pread(value->fd, text, sizeof(text) - 1, 0), "value"))
		return false;
	now.total = strtoull(text, &rest, 10);
	if (rest == text || strcmp(rest, "\n"))
		fail("value has \"%s\"", text);
	if (is_victim || !quiet_since(&shared->zeroing, era))
		return true;
	if (era != value->era)
		value->last.total = 0;
	compare_totals(&value->last, &now, 1);
	value->era = era;
	return true;
}

bool read_text(void)
{
	static const char * const top[] = { "info", "select", "counts", "enable", "error", "interval" };
	static const char * const inner[] = {
		"event", "enable", "enabled", "key", "value", "per_cpu", "available", "count",
	};
	const char *path = one_in(2) ? PICK(top) : random_folder_file(PICK(inner));
	int fd = require(open(path, O_RDONLY), path);
	size_t piece = 1;
	long length;

	while (accepted(length = read(fd, scratch, piece), path) && length) {
		for (long i = 0; i < length; i++)
			if (scratch[i] != '\n' && (scratch[i] < ' ' || scratch[i] > '~'))
				fail("%s has the byte %#x", path, scratch[i]);
		piece = one_in(4) ? up_to(64) : sizeof(scratch);
	}
	close(fd);
	return !length;
}

bool read_streams(void)
{
	const char *path = one_in(2) ? "log" : "buffer";
	/* Only a victim can afford to wait. */
	int fd = require(open(path, is_victim ? O_RDONLY : O_RDONLY | O_NONBLOCK), path);
	long length;
	bool taken;

	require(poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, 0), "poll");
	length = read(fd, scratch, up_to(sizeof(scratch)));
	taken = accepted(length, path);
	if (*path == 'b')
		check_samples(scratch, length);
	close(fd);
	return taken;
}

/* With the file open, the old list is on standby: a good time for other changes. */
bool write_select(void)
{
	int fd = require(open("select", O_WRONLY | (one_in(4) ? O_APPEND : O_TRUNC)), "select");
	bool taken = true;

	begin(&shared->zeroing, 1);
	for (unsigned int writes = below(4); writes--;) {
		const char *list = one_in(8) ? "no-such-event" : random_list();

		taken = accepted(write(fd, list, strlen(list)), "select");
		if (one_in(4))
			write_folder();
	}
	close(fd);
	end(&shared->zeroing, 1);
	return taken;
}

bool write_folder(void)
{
	if (one_in(2))
		return put_zeroing(random_folder_file("enable"), one_in(2) ? "1" : "0");
	return put_zeroing(random_folder_file("event"), one_in(8) ? "none" : random_event());
}

bool write_switch(void)
{
	static int fd;

	fd = fd ?: require(open("enable", O_WRONLY), "enable");
	return accepted(write(fd, one_in(3) ? "0" : "1", 1), "enable");
}

bool write_zero(void)
{
	if (one_in(2))
		return put_zeroing("reset", "1");
	return put_zeroing(random_folder_file("value"), decimal(next_random() >> (2 + below(62))));
}

bool write_interval(void)
{
	return put("interval", decimal(one_in(2) ? 0 : 4 + up_to(100)));
}

bool write_count(void)
{
	unsigned int period = one_in(2) || !this_round.samples ? 0 : up_to(INT32_MAX);

	return put_zeroing(random_folder_file("count"), decimal(period));
}

bool write_junk(void)
{
	static const char * const top[] = { "select", "enable", "reset", "interval", "increment" };
	static const char * const inner[] = { "event", "enable", "value", "count" };
	const char *path = one_in(2) ? PICK(top) : random_folder_file(PICK(inner));
	int fd = require(open(path, O_WRONLY), path);
	size_t size;
	const char *junk = random_junk(&size);

	refused(write(fd, one_in(8) ? NULL : junk, size), path);
	close(fd);
	return true;
}
