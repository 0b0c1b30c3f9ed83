/* SPDX-License-Identifier: GPL-2.0 */
/* The ioctls of floor.c. */
#ifndef PMUCOUNT_FLOOR_H
#define PMUCOUNT_FLOOR_H

#include <linux/ioctl.h>

#define FLOOR_DETAILS	_IO('f', 0xf0)	/* takes a struct pmucount_buffer */
#define FLOOR_CLAIM	_IO('f', 0xf1)
#define FLOOR_BEAT	_IO('f', 0xf2)	/* takes a period in ms */
#define FLOOR_CALL	_IO('f', 0xf3)	/* one round of cross-calls */

#endif
