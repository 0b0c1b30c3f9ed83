// SPDX-License-Identifier: GPL-2.0
/* The recorder reads the build ID of any file that a process has mapped, whoever made it. */
#include <assert.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "record.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	int fd = memfd_create("input", 0);
	ssize_t written = write(fd, data, size);
	struct build_id id;
	char path[32];

	assert(written == size);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	id = file_build_id(path);
	assert(id.size <= BUILD_ID_BYTES);
	assert(!id.size || memmem(data, size, id.bytes, id.size));
	close(fd);
	return 0;
}
