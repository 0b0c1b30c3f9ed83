# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=dash
# Whichever allocation fails, the step unwinds. kmemleak looks for what is left afterwards.
# With a $STRIDE of 1, none is left out.
# needs: counts debug

. "$SRC/tests/lib/guest.sh"

faults=/sys/kernel/debug
: "${STRIDE:=7}"

# configure KIND SETTING=VALUE...
configure() {
	local kind="$1" setting

	shift
	for setting; do
		echo "${setting#*=}" >"$faults/$kind/${setting%=*}"
	done
}

configure failslab verbose=0 ignore-gfp-wait=N task-filter=Y times=-1 probability=100
configure fail_usercopy verbose=0
# A failed page fault would only be tried again.
configure fail_page_alloc verbose=0 ignore-gfp-wait=N min-order=1
load
ln -sfn "$ROOT/$FOLDER" /tmp/folder
unload
expedite 1

steps='select enable event resume log sampling meter'
! has arm || { has perf && ! has kprobes; } || steps="$steps user-access"
[ "$CPUS" = 1 ] || steps="$steps second-cpu"
! has smp || steps="$steps first-cpu"
for step in $steps load; do
	case $step in
	load | first-cpu) stride=$((STRIDE * STRIDE)) ;;	# hundreds, much alike
	*) stride=$STRIDE ;;
	esac
	if refusals=$(torture_faults "$step" "$stride" 2>&1); then
		echo "# failures: $step unwinds from $refusals"
		between "$step unwinds" "$refusals" 1 100000
	else
		fail "$step unwinds" "$refusals"
		rmmod pmucount
	fi
done

configure failslab probability=0
expedite 0
