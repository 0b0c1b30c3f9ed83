# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Tasks are followed from CPU to CPU, and while CPUs come and go.
# needs: counts smp

. "$SRC/tests/lib/tool.sh"

flap() {
	while [ -e /tmp/flapping ]; do
		set_online "$1" 0
		set_online "$1" 1
	done
}

# follows TITLE
follows() {
	local used work=$LOOP

	if has direct; then
		is "$1: every increment" "$(csv -e SW_INCR family increment 1000 | field 1,8)" 5000,exact
	fi
	# Its processor time includes the fork and the exec, which under KASAN take most of 0.1 s.
	! has debug || work=$((LOOP * 8))
	# The emulator counts a cycle for each nanosecond.
	used=$(pmucount stat -x, -e cycles -o /tmp/cycles family loop $work)
	within 10 "$1: cycles match the processor time" "$(field 1 </tmp/cycles)" "$used"
}

load
if has direct; then
	sh -c 'while :; do echo 7 >increment; done' &
else
	sh -c 'while :; do :; done' &
fi
rival=$!
follows "beside a rival"

if ! has no-hotplug; then
	touch /tmp/flapping
	flap 2 &
	follows "under hotplug"
	rm /tmp/flapping
	wait $!
fi
stop $rival

is "-A has a row for each CPU" "$(csv -aA -e cycles true | field 1)" "CPU0 CPU1 CPU2 CPU3"
is "-C chooses among them" "$(csv -A -C 3,0-1 -e cycles true | field 1)" "CPU0 CPU1 CPU3"
csv -C 1-2 -e cycles sleep 1 >/tmp/two
within 1 "-C sums what it counts" "$(field 1 </tmp/two)" "$(field 4 </tmp/two)"
between "which is two CPUs' worth" "$(field 1 </tmp/two)" 2000000000 3900000000
if has direct; then
	is "each CPU's row is its own" \
		"$(csv -aA -e SW_INCR taskset 4 sh -c 'echo 9 >increment' | field 2)" "0 0 9 0"
fi

is "a region on one CPU is refused once its thread is moved off" \
	"$(region cpu cycles evicted)" "pinned to 1, refused, free on $CPUS"

if ! has no-hotplug; then
	set_online 3 0
	is "an offline CPU has no total" "$(csv -C 3 -e cycles true | field 1)" "<not counted>"
fi
