# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# What is refused, or never started, costs other people's totals nothing.
# needs: counts icount !sparc

. "$SRC/tests/lib/tool.sh"

load
full="instructions:u $(idle_events $((counters - 1)))"
all_exact=$(repeat "$counters" exact)
crowd=$(idle_events $((counters * 2)))
echo "$full" >select
awkward unstarted "$crowd"
is "a meter that is never started" "$(states)" "$all_exact"
echo "$full" >select
# Often enough that some turn would fall within one.
for _ in $(seq 30); do
	pmucount stat -a -e "$crowd",cycels true 2>/dev/null
done
is "a misspelt stat" "$(states)" "$all_exact"

has perf || exit 0

if has pmuv3; then
	echo "$full" >select
	refuses "a code that perf does not take" select "$crowd 0x1e"
	is "leaves the old list as it was" "$(states)" "$all_exact"
	: >select
	count_in "$FOLDER" instructions:u
	echo "$full" >select
	refuses "in a folder too" "$FOLDER/event" 0x1e
	is "and the folder" "$(states)" "$all_exact exact"
	echo 0 >"$FOLDER/enable"
fi

# A MIPS event may suit only the counter that perf holds, and then has no turn to take.
has mips && exit 0
: >select
cat >/tmp/ours <<END
echo $full >select && workload $((WORK * 10)) && awk 'NR == 2 { print \$2, \$3 }' counts
END
perf_count 1 sh /tmp/ours >/tmp/result
read -r count state </tmp/result
is "a list that would just fit takes turns beside a pinned perf user" "$state" estimated
within 5 "and is estimated well" "$count" $((WORK * 10))
