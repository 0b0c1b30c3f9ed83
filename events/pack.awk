# SPDX-License-Identifier: GPL-2.0
# usage: awk -f pack.awk TABLE...
# Prints ARM's tables as C, packed as arm.h describes. Plain rows would take twice the room.

function fail(message) {
	print FILENAME ":" FNR ": " message >"/dev/stderr"
	failed = 1
	exit 1
}

function byte(code) {
	if (code !~ /^0x[0-9a-f][0-9a-f]$/)
		fail("a code is 0x00 to 0xff, not " code)
	return "\"\\" substr(code, 2) "\""
}

function value(code) {
	return 16 * index("123456789abcdef", substr(code, 3, 1)) + index("123456789abcdef", substr(code, 4))
}

function packed(name,    parts, i, text) {
	split(name, parts, "_")
	for (i = 1; i in parts; i++)
		text = text (parts[i] in number ? sprintf("\\%o", 128 + number[parts[i]]) : parts[i] "_")
	sub(/_$/, "", text)
	return "\"" text "\\0\""
}

FNR == 1 {
	names[++tables] = FILENAME
	gsub(/.*\/|\.tbl$/, "", names[tables])
}

/^#/ || !NF { next }

$1 == "core" || $1 == "max_mhz" {
	key = $1
	sub(/^[^ \t]*[ \t]*/, "")
	settings[tables] = settings[tables] "\t." key " = " (key == "core" ? "\"" $0 "\"" : $0) ",\n"
	next
}

$1 == "common" {
	for (i = 2; i <= NF; i++) {
		last = split($i, range, "-")
		common[tables] = common[tables] byte(range[1]) byte(range[last])
	}
	next
}

NF != 2 || $2 !~ /^[A-Z0-9_]+$/ { fail("an event is a code and a name in capitals") }

{
	row = ++rows[tables]
	codes[tables, row] = row > 1 && value($1) == previous + 1 ? "" : "ARM_JUMP " byte($1) " "
	previous = value($1)
	events[tables, row] = $2
	split($2, parts, "_")
	for (i = 1; i in parts; i++) {
		if (++uses[parts[i]] == 2 && words < 128) {
			number[parts[i]] = words++
			dictionary = dictionary "\n\t\"" parts[i] "_\""
		}
	}
}

END {
	if (failed)
		exit 1
	print "/* Made by events/pack.awk. */\n#include \"events/arm.h\"\n"
	print "const char pmucount_arm_words[] = \"\"" dictionary ";"
	for (table = 1; table <= tables; table++) {
		print "\nconst struct pmucount_arm_table pmucount_" names[table] " = {"
		printf "%s\tARM_COMMON(\"\"%s),\n\t.rows = \"\"", settings[table], common[table]
		for (row = 1; row <= rows[table]; row++)
			printf "\n\t\t%s%s", codes[table, row], packed(events[table, row])
		print ",\n};"
	}
}
