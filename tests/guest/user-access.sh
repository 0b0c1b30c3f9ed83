# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Reads from user mode: for the task with the grant, for nobody else, and right.
# needs: counts arm direct|kprobes !no-hook

. "$SRC/tests/lib/tool.sh"

load
is "the cycle counter traps at first" "$(read_cycles)" trapped
is "and for a program that did not ask" "$(region thread cycles peek-open)" traps
like "the library gets the registers" "$(region registers cycles describe)" "0 *registers"
is "its thread can read them" "$(region registers cycles peek-open)" reads
is "its other threads cannot" "$(region registers cycles peek-thread)" traps
is "nor can it after closing" "$(region registers cycles peek-closed)" traps

like "an unmodified program can" "$(pmucount stat --user-access -o /dev/null read_cycles)" "[0-9]*"
is "so can its children, who see the counter move whatever is counted" "$(pmucount stat --user-access \
	-e instructions -o /dev/null sh -c 'read_cycles; read_cycles; true' | uniq | grep -c '^[0-9]')" 2

rm -f /tmp/holds
taskset 1 pmucount stat --user-access -e cycles -o /dev/null \
	sh -c 'while read_cycles | grep -q ^[0-9]; do : >/tmp/holds; done; : >/tmp/withdrawn' 2>/dev/null &
holder=$!
eventually test -e /tmp/holds
is "a task on the same CPU still traps meanwhile" \
	"$(for _ in $(seq 10); do taskset 1 read_cycles; done | xargs)" "$(repeat 10 trapped)"
check "while the holder does not" test ! -e /tmp/withdrawn
if has pmuv3 && has direct; then
	check "others can count meanwhile" writes select instructions
	: >select
else
	refuses "nobody else may count meanwhile" select instructions
fi
kill -KILL $holder
wait $holder 2>/dev/null
check "the grant ends with the meter" eventually test -e /tmp/withdrawn
rm -f /tmp/withdrawn

if ! has pmuv3; then
	is "threads of one process share the grant" "$(page_reader 4 cycles 1000000 | cut -d' ' -f2 | xargs)" "0 0 0 0"
	echo cycles >select
	like "nor is it granted while another counts" "$(outcome pmucount stat --user-access true)" "1 pmucount: ?*"
	like "then the library makes system calls" "$(region registers cycles describe)" "1 *(?*)"
	: >select
	# Counts that start from 0, with no fold on the way, are the hardest to tell from zeroed ones.
	meddle wipe
	like "a command that zeroes the counters gets no exact total" \
		"$(csv --user-access -e cycles:u,cycles awkward reset 3000000 | field 8)" "incomplete incomplete"
fi

if has icount; then
	between "a read makes no system call" "$(region registers instructions overhead)" 20 70
	workload 4000000000 &
	near "a region, beside a rival" \
		"$(region registers "cycles instructions:u" loop $LOOP | awk 'NR == 2 { print $2 }')" $LOOP
	stop $!
	within 1 "a region across idle time and its wraps" "$(region registers cycles nap $LOOP | cut -d' ' -f2)" $LOOP
	for seen in $(region registers instructions:u relatives $WORK); do
		near "threads and children are served by the module" "$seen" $WORK
	done
	like "so is a list that needs turns" \
		"$(region registers "instructions:u $(idle_events "$counters")" loop $LOOP | head -n1)" "* estimated"
fi

if has smp; then
	like "the page serves every read while a thread moves between CPUs" "$(page_reader 1 cycles $WORK)" "[1-9]* 0"
fi
if has no-hotplug; then
	like "reads agree with the module across migration" "$(region registers cycles agree 1000 2>&1)" "[1-9]* exact"
elif has smp; then
	(for _ in 1 2 3 4 5 6; do set_online 2 0; usleep 200000; set_online 2 1; usleep 200000; done) &
	like "reads agree with the module across migration and hotplug" \
		"$(region registers cycles agree 5000 2>&1)" "[1-9]* exact"
	wait
elif has direct || ! has pmuv3; then
	like "reads agree with the module across a wrap" "$(region registers cycles wrap 100 2>&1)" "[1-9]* exact"
fi
unload
is "it traps again after unloading" "$(read_cycles)" trapped
