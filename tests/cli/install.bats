# Installation, the Debian package, and completion in shells.
load helpers

# -o keeps make from rebuilding the program under test.
run_make() {
	make -s -C "$ROOT" BUILD="$BUILD" -o "$BUILD/maps-report" "$@"
}

# bash_offers LINE: what the completion script gives bash, in one line.
bash_offers() {
	local COMP_LINE="maps-report $1" COMP_POINT=999 COMPREPLY
	# shellcheck source=../../packaging/completion.bash
	source "$ROOT/packaging/completion.bash"
	_maps_report "$MAPS_REPORT" "${COMP_LINE##*[ =]}"
	echo "${COMPREPLY[*]}"
}

@test "install puts all in place, and uninstall takes all away" {
	run_make install DESTDIR="$PWD/a root" PREFIX=/opt
	mkrecording <<<$'event name=e\ncomm name=solo\nsample'
	MAPS_REPORT="a root/opt/bin/perf-maps" report -F comm
	assert_rows <<<solo
	cmp "a root/opt/share/man/man1/maps-report.1" "$ROOT/perf-maps.1"
	[[ -f "a root/opt/share/bash-completion/completions/perf-maps" ]]
	run_make uninstall DESTDIR="$PWD/a root" PREFIX=/opt
	assert_equal "$(find "a root" ! -type d)" ""
}

@test "perf runs the installed program as \`perf maps\`" {
	perf --version &>/dev/null || skip "perf is not installed"
	run_make install "PREFIX=~/.local"
	mkrecording <<<$'event name=e\ncomm name=solo\nsample'
	PATH=$PWD/.local/bin:$PATH MAPS_REPORT=perf report maps -F comm
	assert_rows <<<solo
}

@test "the Debian package depends on the libraries that are linked or loaded" {
	require_command dpkg-shlibdeps
	run_make install DESTDIR="$PWD/tree" PREFIX=/usr
	mkdir build
	"$ROOT/packaging/deb" 1.2 tree
	assert_contains "$(dpkg-deb -f build/maps-report_1.2_*.deb Depends)" libdw1
	assert_contains "$(dpkg-deb -f build/maps-report_1.2_*.deb Depends)" libcapstone
	assert_contains "$(dpkg-deb -c build/*.deb)" "./usr/bin/perf-maps -> maps-report"
}

@test "bash completes commands, their own options, keys and formats" {
	assert_equal "$(bash_offers ann)" annotate
	assert_equal "$(bash_offers --percenta)" --percentage
	assert_equal "$(bash_offers "diff --fail")" --fail-above
	assert_equal "$(bash_offers --fail)" ""
	assert_equal "$(bash_offers --no-child)" --no-children
	assert_equal "$(bash_offers "-s comm,srcf")" comm,srcfile
	assert_equal "$(bash_offers --sort=+tg)" +tgid
	assert_equal "$(bash_offers "--fields peri")" period
	assert_equal "$(bash_offers "--format fo")" folded
	assert_equal "$(bash_offers "-i ")" ""
}

@test "zsh completes them too" {
	require_command zsh
	run_make install PREFIX="$PWD"
	: >some.data
	# Each line is completed by its tab, and then printed instead of run.
	PATH=$PWD/bin:$PATH timeout 60 zsh -f <<-'END'
		zmodload zsh/zpty
		zpty shell zsh -fi
		zpty -w shell 'fpath+=($PWD/share/zsh/site-functions); autoload compinit; compinit -uD'
		zpty -w shell 'keep() { print -r -- $BUFFER >>lines; BUFFER=; }; zle -N keep; bindkey @ keep'
		for line in 'ann' 'diff --fail' '--sort=comm,srcf' '-i som'; do
			zpty -wn shell "maps-report $line"$'\t@'
		done
		zpty -w shell exit
		zpty -r shell >/dev/null
	END
	assert_equal "$(sed 's/ *$//' lines)" "$(printf 'maps-report %s\n' annotate "diff --fail-above" \
		--sort=comm,srcfile "-i some.data")"
}
