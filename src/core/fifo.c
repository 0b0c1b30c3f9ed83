// SPDX-License-Identifier: GPL-2.0
/* Buffers for logs and samples, within one budget. */
#include <linux/mm.h>
#include <linux/slab.h>

#include "fifo.h"
#include "lock.h"

#define SHARE_OF_MEMORY	8

/* Guarded by pmucount_lock. */
static unsigned long pages_in_use;

/* @size is a power of two. */
int pmucount_fifo_alloc(struct pmucount_fifo *fifo, unsigned int size)
{
	void *memory;

	lockdep_assert_held(&pmucount_lock);
	if (pages_in_use + DIV_ROUND_UP(size, PAGE_SIZE) > totalram_pages() / SHARE_OF_MEMORY)
		return pmucount_refuse(-ENOBUFS, "all buffers together may take 1/%d of the memory",
				       SHARE_OF_MEMORY);
	memory = kvmalloc(size, GFP_KERNEL | __GFP_NOWARN);
	if (!memory)
		return pmucount_no_memory();
	pages_in_use += DIV_ROUND_UP(size, PAGE_SIZE);
	return kfifo_init(&fifo->bytes, memory, size);
}

void pmucount_fifo_free(struct pmucount_fifo *fifo)
{
	if (!kfifo_initialized(&fifo->bytes))
		return;
	lockdep_assert_held(&pmucount_lock);
	pages_in_use -= DIV_ROUND_UP(kfifo_size(&fifo->bytes), PAGE_SIZE);
	kvfree(fifo->bytes.kfifo.data);
	memset(fifo, 0, sizeof(*fifo));
}

/*
 * Take as many whole records as fit. Each starts with its size, a multiple of
 * eight, so that word never straddles the end of the buffer.
 *
 * Return: the bytes taken, -EFAULT, or -EMSGSIZE if the first does not fit.
 */
ssize_t pmucount_fifo_take_records(struct pmucount_fifo *fifo, void __user *to, size_t room)
{
	const struct __kfifo *ring = &fifo->bytes.kfifo;
	unsigned int waiting = kfifo_len(&fifo->bytes), length = 0, copied;

	if (!waiting)
		return 0;
	/* Pairs with the barriers in kfifo_in() and pmucount_fifo_publish(). */
	smp_rmb();
	if (waiting <= room)
		length = waiting;
	while (length < waiting) {
		u32 size = *(u32 *)(ring->data + ((ring->out + length) & ring->mask));

		if (size > room - length)
			break;
		length += size;
	}
	if (!length)
		return -EMSGSIZE;
	/* A copy that faults halfway must not leave the rest of a record behind. */
	if (kfifo_to_user(&fifo->bytes, to, length, &copied)) {
		fifo->bytes.kfifo.out += length - copied;
		return -EFAULT;
	}
	return length;
}
