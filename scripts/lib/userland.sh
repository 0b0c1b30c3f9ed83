# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Builds what goes into a guest, for the kernel that was loaded.

# Debian has no BusyBox for these, so build its source in its configuration.
compile_busybox() (
	cd "$1" || exit
	debian bookworm source apt-get source --download-only busybox
	dpkg-source -x --no-check ./*.dsc source
	cp source/debian/config/pkg/static source/.config
	make -C source CROSS_COMPILE="$triplet-" oldconfig
	make -C source CROSS_COMPILE="$triplet-" -j"$jobs" busybox
	install -D source/busybox bin/busybox
	rm -r source busybox_*
)

# Sets $busybox.
provide_busybox() {
	local dir=$cache/busybox/$debian_arch

	case $debian_arch in
	mips | sparc64)
		need dpkg-dev
		cached "$dir" "building BusyBox for $debian_arch" compile_busybox ;;
	*)
		cached "$dir" "fetching BusyBox for $debian_arch" \
			unpack_debs bookworm "$debian_arch" busybox-static ;;
	esac
	busybox=$dir/bin/busybox
}

# module_sources FORMAT: lists what kbuild may read, without what a plain "make" left behind.
module_sources() (
	cd "$top" || exit
	find . -mindepth 1 \( -name '.*' -o -path ./build -o -path ./docs -o -path ./Makefile \) -prune \
		-o -type f ! -name '*.o' ! -name '*.ko' ! -name '*.mod' ! -name '*.mod.c' ! -name '*.gen.c' \
		! -name modules.order ! -name Module.symvers ! -name '*.sh' -printf "$1"
)

# make_modules DIR [ARGUMENT...]: runs kbuild on links to the source, which so stays clean.
make_modules() {
	mkdir -p "$1"
	find "$1" -xtype l -delete
	module_sources '%P\0' | while IFS= read -rd '' file; do
		[[ $1/$file -ef $top/$file ]] || {
			mkdir -p "$(dirname "$1/$file")"
			ln -sf "$top/$file" "$1/$file"
		}
	done
	make -s -C "$kernel_dir" M="$1" "${cross[@]}" -j"$jobs" PMUCOUNT_TESTS=y KCFLAGS=-Werror \
		CONFIG_DEBUG_INFO_BTF_MODULES= "${@:2}" modules >&2
}

# refresh_modules DIR: even an idle kbuild takes a second, so ask it only after a change.
refresh_modules() {
	local stamp

	stamp=$(module_sources '%P %T@\n' | digest)
	[[ -e $1/.kernel && $(<"$1/.kernel") == "$kernel_dir" ]] || rm -rf "$1"
	[[ ! -e $1/.stamp || $(<"$1/.stamp") != "$stamp" ]] || return 0
	say "building the modules for $kernel"
	mkdir -p "$1"
	echo "$kernel_dir" >"$1/.kernel"
	make_modules "$1"
	echo "$stamp" >"$1/.stamp"
}

refresh_programs() {
	make -s -C "$top/tests/programs" -j"$jobs" O="$1" CC="$triplet-gcc" >&2
}

# install_userland ROOT: BusyBox and the programs in /bin, the modules in /root.
install_userland() {
	local modules=$build/$kernel programs=$build/$debian_arch

	provide_busybox
	locked "$modules" refresh_modules "$modules"
	locked "$programs" refresh_programs "$programs"
	mkdir -p "$1"/{bin,root}
	cp "$busybox" "$programs"/bin/* "$1/bin"
	sed "s/\.k\?o$/.ko/; s|^[^/]|$modules/&|" "$modules/modules.order" | xargs -rd '\n' cp -t "$1/root"
}
