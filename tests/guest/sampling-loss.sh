# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# How many events a sample costs its own counter. The witness is the guest's clock, which under
# -icount moves with each cycle; a second counter would stop whenever a driver stops the first.
# needs: counts icount irq|perf !dead-irq !debug

. "$SRC/tests/lib/sampling.sh"

# The bounds that docs/sampling.md states.
bound=32
has direct || bound=200
! { has perf && { has pmuv3 || has mips; }; } || bound=3000

# missing PERIOD: the cycles by which a count of half a second falls short of the clock.
missing() {
	echo 0 >enable
	echo "$1" >"$FOLDER/count"
	count_in "$FOLDER" cycles
	echo 1 >reset
	echo 1 >enable
	workload $((500 * MS))
	echo 0 >enable
	awk '!/^#/ { print $5 - $3 }' raw
}

plain=$(missing 0)
between "with no samples, the count keeps time" $((plain / $(cycles_each))) -1000 1000
missing=$((($(missing 1000000) - plain) / $(cycles_each)))
samples=$(read_samples | grep -c '^user\|^kernel')
echo "# $missing instructions missing after $samples samples"
between "there were samples" "$samples" 490 600
between "a reload loses at most $bound instructions" $(((missing + samples / 2) / samples)) 0 $bound
