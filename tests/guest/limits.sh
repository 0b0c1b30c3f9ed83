# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Each limit is where it is said to be, and what was taken comes back. Users' text stays text.
# needs: counts thorough mips|sparc

. "$SRC/tests/lib/guest.sh"

# Both passes must give the same line.
exhausts() { like "$1" "$(torture_limits "$1" 2>&1 | uniq -c | xargs)" "2 $2"; }

rows() { grep -vc '^#' counts; }
unprintable() { tr -d '\n -~'; }

escape=$(printf 'a\033[2Jb')
logged=$(kernel_log_of insmod pmucount.ko "select=$escape")
like "a bad parameter is logged" "$logged" "*pmucount: select: *"
is "with no control character" "$(echo "$logged" | unprintable)" ""

load
check "a folder's file takes 127 bytes" writes "$FOLDER/event" "$(printf %126s cycles)"
refuses "and not 128" "$FOLDER/event" "$(printf %127s cycles)" "*127 bytes*"
refuses "an event has 95 characters at most" select "$(printf %096d 0)" "*95 characters*"
printf %4096s cycles >/tmp/list
check "a list takes 4,096 bytes" dd if=/tmp/list of=select bs=4096 status=none
refuses_more() { { cat /tmp/list; echo; } >select; }
check "and no more in a later write" fails refuses_more

check "a list takes 256 events" writes select "$(repeat 256 cycles)"
refuses "and not 257" select "$(repeat 257 cycles)" "*256 events*"
refuses "a folder would be one more" "$FOLDER/enable" 1 "*256 events*"
{
	echo cycles >&3
	refuses "also while the full list may yet come back" "$FOLDER/enable" 1 "*256 events*"
	echo nonsense >&3
} 3>select 2>/dev/null
is "which it does" "$(rows)" 256
: >select

exhausts meters "1024 Too many open files:"
like "error names the limit" "$(cat error)" "* meter: 1024 meters*"
exhausts buffers "[1-9]* No buffer space available: *1/8 of the memory"
exhausts logs "[1-9]* No buffer space available: *1/8 of the memory"
# Exact at the limit, and incomplete once a child could not be followed; so is the first CPU's row.
exhausts tasks "states 0 4 4, 0 Too many open files: 8192 tasks*"
refuses "an interval is a day at most" interval 86400001 "*86400000*"
refuses "a sampling period has 31 bits" "$FOLDER/count" 2147483648 "*2147483647*"

count_in "$FOLDER" cycles
echo 0 >enable
check "a stopped counter that interrupts at each cycle leaves time to run" writes "$FOLDER/count" 1
echo 0 >"$FOLDER/enable"

printf 'a\033[2J\nb' >/proc/$$/comm
writes select "$escape"
is "a process's name and its text reach error escaped" "$(unprintable <error)$(wc -l <error)" 1
