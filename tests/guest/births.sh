# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# A process is followed whole, even if one of its threads is being born at the attach.
# needs: counts|races smp

. "$SRC/tests/lib/tool.sh"

load
taskset 2 awkward relay &
for _ in $(seq 30); do
	taskset 1 pmucount stat -x, -p $! -e cycles:u usleep 10000
done 2>/tmp/relay
stop $!
is "each of 30 attaches gives an exact total, and none is 0" \
	"$(awk -F, '$1 > 0 && $8 == "exact"' /tmp/relay | wc -l)" 30

taskset 2 dd if=/dev/zero of=/dev/null bs=16M &
is "a thread that is always in the kernel does not pass for one in clone()" \
	"$(csv -p $! -e cycles:u usleep 10000 | field 8)" exact
stop $! || true
