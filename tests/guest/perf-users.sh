# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# perf_event users before, during and after ours: both are right, or one is refused.
# needs: perf icount

. "$SRC/tests/lib/guest.sh"

cat >/tmp/ours <<END
echo instructions:u >$ROOT/select 2>/dev/null || { echo - refused; exit; }
workload $LOOP
awk '!/^#/ { print \$2, \$3 }' $ROOT/counts
END

perf_count 1 sh -c "insmod pmucount.ko; sh /tmp/ours >/tmp/result; rmmod pmucount
	workload $((LOOP * 3))" >/tmp/perf
read -r count state </tmp/result
near "perf first: ours" "$count" $LOOP
near "perf first: perf's, over our load and unload" "$(cat /tmp/perf)" $((LOOP * 4))

load
echo instructions:u >select
count=$(perf_count 1 workload $LOOP)
workload $LOOP
near "ours first: ours, over perf's start and end" "$(total)" $((LOOP * 2))
near "ours first: perf's" "$count" $LOOP

# perf's driver stops, reads and restarts a running event when another joins it.
echo instructions:u >select
workload $LOOP
echo cycles >>select
workload $LOOP
near "a total is unmoved when perf reschedules its event" "$(total)" $((LOOP * 2))

: >select
sleep 1
is "idle, we hold no counter" "$(perf_count "$counters" true | grep -c '^[0-9]')" "$counters"

perf_count "$counters" sh /tmp/ours >/tmp/result
read -r count state </tmp/result
check "perf has every counter: we show no exact total" test "${state:-exact}" != exact
[ "$state" != refused ] || like "and why" "$(cat error)" "*select: ?*"
[ "$state" = refused ] || near "perf has every counter: it is right" "$(tail -n1 /tmp/result)" $LOOP

echo instructions:u "$(other_events $((counters - 1)))" >select
count=$(perf_count 1 workload $LOOP)
ours=$(total)
if [ "$count" = refused ]; then
	near "we have every counter: perf is refused, and ours is right" "$ours" $LOOP
else
	near "we have every counter: perf is right" "$count" $LOOP
	check "and we say that we gave way" test "$(states)" != "$(repeat "$counters" exact)"
fi
