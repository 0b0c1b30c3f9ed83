# SPDX-License-Identifier: GPL-2.0
# Prints the benchmark's table. The files hold the costs, and standard input the plan's lines.

# An amount is NUMBER, ROW or NUMBER*ROW. It is empty if that row was not measured.
function amount(text, target,    parts, row) {
	if (text ~ /^[0-9.]+$/)
		return text + 0
	row = parts[split(text, parts, "*")]
	if (!((target, "pmucount", row) in cost))
		return ""
	return (text ~ /\*/ ? parts[1] : 1) * cost[target, "pmucount", row]
}

function verdict(goal, floor, target, perf, ours,    limit) {
	if (goal ~ /^<=/) {
		limit = amount(substr(goal, 3), target)
		return limit == "" || ours <= limit ? "" : "MISSED"
	}
	if (goal == "-" || perf == "-" || perf >= goal * ours)
		return ""
	limit = amount(floor, target)
	return limit != "" && perf < goal * limit ? sprintf("the floor is %.2fx", perf / limit) : "MISSED"
}

BEGIN {
	format = "%-21s %-17s %9s %9s %8s  %s\n"
	printf format, "operation", "target", "perf", "pmucount", "ratio", "goal"
}

FILENAME != "-" { cost[$1, $2, $3] = $4; next }

{
	perf = $2 == "-" || $3 ~ /-bytes$/ ? "-" : cost[$2, "perf", $3]
	ours = cost[$1, "pmucount", $3]
	notes = ""
	split($4, goals, ",")
	for (i = 1; i in goals; i++) {
		note = perf == "" || ours == "" ? "FAILED" : verdict(goals[i], $5, $1, perf, ours)
		bad += note ~ /^[A-Z]/
		notes = notes (i > 1 ? ", " : "") goals[i] (note == "" ? "" : " (" note ")")
	}
	printf format, $3, $1, perf, ours, (perf + 0 > 0 && ours > 0 ? sprintf("%.2fx", perf / ours) : "-"), notes
}

END { exit bad > 0 }
