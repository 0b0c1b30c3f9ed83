# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Totals are exact over many wraps with no reader, whatever the interrupt does.
# needs: counts icount !slow

. "$SRC/tests/lib/guest.sh"

load
# On ARM that is the cycle counter, and an event counter beside it.
echo cycles >select
count_in "$FOLDER" cycles
echo 1 >reset
keeps_time "cycles over 60 s, which is 14 wraps" "$FOLDER/value" sleep 60
echo 0 >enable
near "select agrees" "$(total)" "$(cat "$FOLDER/value")"
is "both are exact" "$(states)" "exact exact"

if has irq; then
	between "the interrupt fired, and did not storm" "$(info interrupts)" 10 200
elif has direct && has dead-irq; then
	is "no interrupt arrived" "$(info interrupts)" 0
fi

echo 1 >enable
keeps_time "read all the time, it is smooth and loses nothing" "$FOLDER/value" \
	watch_cycles "$FOLDER/value" 10
