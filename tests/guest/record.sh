# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# "pmucount record" on the target: its options, its summary and its files.
# needs: counts !brief

. "$SRC/tests/lib/sampling.sh"

cd /tmp || exit

# refused TITLE STATUS GLOB OPTION...: COMMAND does not run, and the earlier file stands.
refused() {
	local title="$1" expected="$2 $3 earlier"

	shift 3
	echo earlier >perf.data
	record "$@"
	like "$title" "$? $(summary) $(cat perf.data)$(ls ran 2>/dev/null)" "$expected"
}

# takes TITLE PROGRAM LOW HIGH: its share of the time. Without -icount, one pause
# of the host can outweigh a whole program, so it need only be there.
takes() {
	if has icount; then
		between "$1" "$(share_of "$2")" "$3" "$4"
	else
		check "$1" grep -q "%  $2\$" summary
	fi
}

refused "-c and -F exclude each other" 2 "*choose one*" -c 1000 -F 100 touch ran
refused "a period is positive" 2 "*-c takes*" -c 0 touch ran
refused "an unknown event is named" 1 "*cycels*" -e cycels touch ran
refused "a missing command is named" 127 "*no-such*directory" no-such
refused "a missing process is named" 1 "*no process 32000" -p 32000
refused "an output that cannot be made is named" 1 "*/no/where*" -o /no/where touch ran
refused "or that cannot be written" 1 "*No space*" -o /dev/full touch ran
can kernel-chain || can user-chain || refused "-g is refused with no chain" 1 "*-g" -g touch ran

record workload $((300 * MS))
is "it succeeds" $? 0
is "the earlier file is kept" "$(cat perf.data.old)" earlier
is "the new one is private" "$(stat -c %a perf.data)" 600
is "the summary gives its size" "$(said bytes)" "$(stat -c %s perf.data)"
is "every sample is placed" "$(said not)" 0
# SPARC's interrupt can come while the module is busy.
between "hardly any is lost" "$(said lost)" 0 3
takes "the workload is hottest" workload 90 100
if can sample && ! has dead-irq; then
	check "no timer is blamed" fails grep -q "timer took" summary
else
	like "the summary tells of the timer" "$(summary)" "*timer took*weighted*"
fi

if has icount; then
	record -F 200 workload $((1000 * MS))
	between "-F sets the rate" "$(said samples)" 170 240
	# A period that divides the recorder's 100 ms would land in it every time, or never.
	record -c 19300000 workload $((1000 * MS))
	between "-c sets the period" "$(said samples)" 45 60
	record -e cycles,instructions workload $((300 * MS))
	like "each event has its summary" "$(summary)" "*cycles: [1-9]*workload*instructions: [1-9]*workload*"
fi

record sh -c "$KERNEL_WORK"
like "kernel functions are named" "$(summary)" "*hottest kernel functions*%  [a-z]*"

yes >/dev/null &
record workload $((300 * MS))
# An NMI can sample the last steps of the switch away from it.
between "a bystander is left out" "$(share_of yes)" 0 3
record -a workload $((300 * MS))
takes "-a takes it in" yes 30 70
record -p $! workload $((300 * MS))
between "-p takes it alone" "$(share_of yes)" 97 100
is "and places its samples" "$(said not)" 0
kill $!

record shares $((300 * MS)) worker
takes "a thread counts towards its program" shares 90 100
cp /bin/workload "$(printf 'a) \033[b')"
record ./a\)* $((100 * MS))
like "a program's name stays text" "$(summary)" "*%  a) ?[[]b*"
check "with no escape in it" fails grep -q "$(printf '\033')" summary

pmucount record -o - echo words >stream 2>summary
is "a stream holds only the recording" "$(head -c8 stream) $(grep -c ^words summary)" "PERFILE2 1"
{ pmucount record -a -o - sh -c 'sleep 3; touch finished' 2>summary; echo $? >status; } | head -c 20000 >/dev/null
like "a reader that leaves is reported" "$(cat status summary)" "1*Broken pipe*"
check "and COMMAND finishes" rm finished
[ ! -e /proc/self/ns/pid ] ||
	like "a container is refused" "$(unshare -pf pmucount record true 2>&1)" "*container*"
rm -f perf.data* stream status ./a\)*
