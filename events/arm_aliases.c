// SPDX-License-Identifier: GPL-2.0
/* perf's portable names on ARM. */
#include "arm.h"

/* The near matches count speculation too, or stores as well as loads. */
static const struct pmucount_alias aliases[] = {
	{ "cycles", "CPU_CYCLES" },
	{ "cpu-cycles", "CPU_CYCLES" },
	{ "instructions", "INST_RETIRED" },
	{ "instructions", "INST_OUT_OF_RENAME_STAGE", .approximate = true },
	{ "branches", "BR_RETIRED" },
	{ "branches", "PC_WRITE_RETIRED" },
	{ "branches", "PC_WRITE_SPEC", .approximate = true },
	{ "branch-misses", "BR_MIS_PRED_RETIRED" },
	{ "branch-misses", "BR_MIS_PRED" },
	{ "cache-references", "L1D_CACHE" },
	{ "cache-misses", "L1D_CACHE_REFILL" },
	{ "bus-cycles", "BUS_CYCLES" },
	{ "stalled-cycles-frontend", "STALL_FRONTEND" },
	{ "stalled-cycles-backend", "STALL_BACKEND" },
	{ "L1-dcache-loads", "L1D_CACHE_RD" },
	{ "L1-dcache-loads", "L1D_CACHE", .approximate = true },
	{ "L1-dcache-load-misses", "L1D_CACHE_REFILL_RD" },
	{ "L1-dcache-load-misses", "L1D_CACHE_REFILL", .approximate = true },
	{ "L1-dcache-stores", "L1D_CACHE_WR" },
	{ "L1-dcache-store-misses", "L1D_CACHE_REFILL_WR" },
	{ "L1-icache-loads", "L1I_CACHE" },
	{ "L1-icache-loads", "L1_INST" },
	{ "L1-icache-load-misses", "L1I_CACHE_REFILL" },
	{ "LLC-loads", "LL_CACHE_RD" },
	{ "LLC-load-misses", "LL_CACHE_MISS_RD" },
	{ "dTLB-load-misses", "L1D_TLB_REFILL_RD" },
	{ "dTLB-load-misses", "L1D_TLB_REFILL", .approximate = true },
	{ "iTLB-load-misses", "L1I_TLB_REFILL" },
};

const struct pmucount_table pmucount_arm_aliases = { PMUCOUNT_ALIASES(aliases) };
