/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMUCOUNT_EVENTS_ARM_H
#define PMUCOUNT_EVENTS_ARM_H

#include <pmucount/backend.h>

#define ARM_CPU_CYCLES		0x11
#define ARM_CHAIN		0x1e
#define ARM_CYCLES_DIV64	(PMUCOUNT_CODE_NAME_ONLY | ARM_CPU_CYCLES)
#define ARM_JUMP		"\1"
#define ARM_FIRST_WORD		0x80

/**
 * struct pmucount_arm_table - a .tbl file, as pack.awk leaves it
 * @rows: its events' names, each with a NUL, and then an empty one. Bytes from
 *	ARM_FIRST_WORD on stand for pmucount_arm_words, and a last '_' is dropped.
 *	A code is one more than the last, unless ARM_JUMP and the code come first
 * @common: the first and last code of each range that it has from pmucount_arm_common
 * @core: whose Technical Reference Manual it follows
 * @common_bytes: two for each range
 * @max_mhz: as in struct pmucount_table
 */
struct pmucount_arm_table {
	const char *rows;
	const char *common;
	const char *core;
	u16 common_bytes;
	u16 max_mhz;
};

#define ARM_COMMON(ranges)	.common = (ranges), .common_bytes = sizeof(ranges) - 1

/* Each ends in its '_'. */
extern const char pmucount_arm_words[];

/* The events that Arm names alike on all its parts, and the portable names for them all. */
extern const struct pmucount_arm_table pmucount_arm_common;
extern const struct pmucount_table pmucount_arm_aliases;

/* Weak, because PMUCOUNT_PARTS can leave them out. */
extern const struct pmucount_arm_table pmucount_cortex_a5 __weak;
extern const struct pmucount_arm_table pmucount_cortex_a7 __weak;
extern const struct pmucount_arm_table pmucount_cortex_a8 __weak;
extern const struct pmucount_arm_table pmucount_cortex_a9 __weak;
extern const struct pmucount_arm_table pmucount_cortex_a15 __weak;
extern const struct pmucount_arm_table pmucount_cortex_a17 __weak;
extern const struct pmucount_arm_table pmucount_cortex_a53 __weak;
extern const struct pmucount_arm_table pmucount_cortex_a55 __weak;
extern const struct pmucount_arm_table pmucount_cortex_a72 __weak;
extern const struct pmucount_arm_table pmucount_cortex_a76 __weak;

#endif
