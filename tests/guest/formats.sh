# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# The files that report agree with each other and with their formats.
# needs: counts

. "$SRC/tests/lib/guest.sh"

# snapshot_as TYPE: the snapshot from one read, a record to a line.
snapshot_as() { dd if=snapshot bs=4096 count=1 2>/dev/null | od -vAn -t"$1"; }

load
echo cycles >select
count_in "$FOLDER" Cycles
sleep 1
echo 0 >enable

like "counts has a header" "$(head -n1 counts)" "#*"
is "rows have the event as written" "$(events)" "cycles Cycles"
is "rows have a total for each CPU" "$(sed 's/#.*//' counts | awk 'NF { print NF }' | sort -u)" \
	$((5 + CPUS))
like "the share is all of the time" "$(column 4)" "100* 100*"
between "elapsed time is in seconds" "$(column 5 | cut -d. -f1)" 1 20
is "the CPUs' totals add up" $(($(sed -n '2s/#.*//; 2p' counts | xargs | cut -d' ' -f6- | tr ' ' +))) \
	"$(total)"
is "value agrees with counts" "$(cat "$FOLDER/value")" "$(total_of 2)"
is "per_cpu lists each CPU" "$(cut -d' ' -f1 "$FOLDER/per_cpu")" "$(seq 0 $((CPUS - 1)))"
is "per_cpu adds up" $(($(cut -d' ' -f2 "$FOLDER/per_cpu" | paste -sd+))) "$(total_of 2)"

is "snapshot has the same totals in the same order" "$(snapshot_as u8 | awk '{ print $1 }' | xargs)" \
	"$(column 2)"
is "snapshot tags a folder with its key" "$(snapshot_as u4 | awk 'END { print $4 }')" \
	"$(cat "$FOLDER/key")"
check "snapshot refuses a short buffer" fails dd if=snapshot bs=31 count=1
like "and says so" "$(cat error)" "* snapshot: ?*"

exec 3<counts
repeat 250 cycles >select
is "counts grows with a list that came after the open" "$(grep -c '^cycles  *[0-9]* exact' <&3)" 250
echo cycles >select

# If each byte came from a new reading, the digits would drift upwards from the start.
echo 1 >enable
exec 3<"$FOLDER/value"
first=$(dd bs=1 count=1 <&3 2>/dev/null)
echo 0 >"$FOLDER/enable"
stopped=$(cat "$FOLDER/value")
echo 7 >"$FOLDER/value"
between "a file is rendered once, however slowly it is read" "$first$(cat <&3)" 1000000000 "$stopped"

echo 1 >"$FOLDER/enable"
read -r before <"$FOLDER/value"
running=$(($(cut -d' ' -f2 "$FOLDER/per_cpu" | paste -sd+)))
read -r after <"$FOLDER/value"
between "per_cpu is current while it counts" "$running" $((before + 1)) $((after - 1))
