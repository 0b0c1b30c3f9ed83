/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCOUNT_FIFO_H
#define PMUCOUNT_FIFO_H

#include <linux/kfifo.h>

/* One writer and one reader need no lock between them. Zeroed, it is empty. */
struct pmucount_fifo {
	DECLARE_KFIFO_PTR(bytes, u8);
};

int pmucount_fifo_alloc(struct pmucount_fifo *fifo, unsigned int size);
void pmucount_fifo_free(struct pmucount_fifo *fifo);
ssize_t pmucount_fifo_take_records(struct pmucount_fifo *fifo, void __user *to, size_t room);

/* All of the record, or none. */
static inline bool pmucount_fifo_put(struct pmucount_fifo *fifo, const void *record, size_t size)
{
	return kfifo_size(&fifo->bytes) - kfifo_len(&fifo->bytes) >= size &&
	       kfifo_in(&fifo->bytes, (const u8 *)record, size);
}

/* Is there room in one piece? Then a record can be built at pmucount_fifo_next(), and published. */
static inline bool pmucount_fifo_has_room(struct pmucount_fifo *fifo, size_t size)
{
	const struct __kfifo *ring = &fifo->bytes.kfifo;

	return max(ring->in & ring->mask, kfifo_len(&fifo->bytes)) + size <= ring->mask + 1;
}

static inline void *pmucount_fifo_next(struct pmucount_fifo *fifo)
{
	const struct __kfifo *ring = &fifo->bytes.kfifo;

	return ring->data + (ring->in & ring->mask);
}

static inline void pmucount_fifo_publish(struct pmucount_fifo *fifo, size_t size)
{
	/* Pairs with the barrier in pmucount_fifo_take_records(). */
	smp_wmb();
	WRITE_ONCE(fifo->bytes.kfifo.in, fifo->bytes.kfifo.in + size);
}

#endif
