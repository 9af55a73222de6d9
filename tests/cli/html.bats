# The HTML page, in a real browser.

load helpers
load formats

# document_of URL
document_of() {
	local options=(--headless --disable-gpu --disable-quic --no-first-run --disable-sync
		--disable-background-networking --disable-component-update --user-data-dir=browser)
	((EUID)) || options+=(--no-sandbox)
	timeout 120 chromium "${options[@]}" --dump-dom "$1" 2>browser.log
}

# browse PAGE <STEPS: sets $output to what the steps logged. html_driver.js has their words.
browse() {
	{ cat "$1" && echo "<script>$(<"$BATS_TEST_DIRNAME/html_driver.js") drive(() => { $(cat) });</script>"; } >driven.html
	output=$(document_of "file://$PWD/driven.html" | sed -n 's/.*RESULTS=\([^$]*\)=END.*/\1/p')
	output=$(printf '%b' "${output//%/\\x}")
}

# Its sandbox needs namespaces, which a container may deny.
setup_file() {
	isolate
	document_of about:blank >blank || true
}

setup() {
	isolate
	[[ -s $BATS_FILE_TMPDIR/blank ]] || skip "chromium is not installed, or cannot start here"
}

@test "a report zooms, searches, inverts, filters and sorts, and names stay text" {
	library app main work '<!--<script>'
	mkrecording <<-EOF
		event name=cpu-clock fields=+chain
		event name=page-faults config=2 fields=+chain
		$(process 7 server app)
		$(process 8 '</script><b>&' app)
		sample pid=7 ip=0x10110 period=100 chain=USER,0x10110,0x10110,0x10010 times=5
		sample pid=7 ip=0x10210 period=100 chain=USER,0x10210,0x10010 times=3
		sample pid=8 ip=0x10110 period=100 chain=USER,0x10110 times=2
		sample pid=8 ip=0x10210 event=1 period=7 chain=USER,0x10210
	EOF
	report -o page.html
	run ! grep -E 'https?:|src=|href=' page.html
	browse page.html <<-'EOF'
		table(); point(0.1, 3); point(0.7, 3); point(0.9, 1);
		log("zoom"); mouse("click", 0.7, 3); point(0.1, 3); byId("reset").click(); point(0.1, 3);
		search("^wor"); tint(0.1, 3); tint(0.1, 2); sortBy("Command"); table(); search("(");
		log("invert"); search(""); byId("invert").click(); point(0.1, 1); point(0.1, 3);
		log("thread"); choose("thread", "8:"); table();
		log("event"); choose("event", "page-faults"); point(0.5, 1);
		log(document.querySelectorAll("b").length);
	EOF
	assert_output <<-'EOF'
		50.00%|50.00%|500 ns|server|app|work
		30.00%|30.00%|300 ns|server|app|<!--<script>
		20.00%|20.00%|200 ns|</script><b>&|app|work
		80.00%|0.00%|0|server|app|main
		500 ns, 50.00%: work in app
		300 ns, 30.00%: <!--<script> in app
		200 ns, 20.00%: </script><b>&
		zoom
		300 ns, 30.00%: <!--<script> in app
		500 ns, 50.00%: work in app
		Matched: 70.00%
		magenta
		red
		20.00%|20.00%|200 ns|</script><b>&|app|work
		50.00%|50.00%|500 ns|server|app|work
		Matched: 0.00%
		invert

		700 ns, 70.00%: work in app
		500 ns, 50.00%: main in app
		thread
		100.00%|100.00%|200 ns|</script><b>&|app|work
		event
		7, 100.00%: <!--<script> in app
		0
	EOF
}

@test "-n adds the samples of each row" {
	library app main work
	mkrecording <<-EOF
		event name=cpu-clock fields=+chain
		$(process 7 server app)
		sample pid=7 ip=0x10110 period=100 chain=USER,0x10110,0x10010 times=3
		sample pid=7 ip=0x10110 period=100 chain=USER,0x10110
	EOF
	report -n -s sym -o page.html
	browse page.html <<<'table()'
	assert_output <<<$'100.00%|100.00%|400 ns|4|work\n75.00%|0.00%|0|0|main'
}

@test "shares are those of the text under a filter or a limit, and a row finds its boxes" {
	library app main work
	mkrecording <<-EOF
		event name=cpu-clock fields=+chain
		$(process 7 server app)
		sample pid=7 ip=0x10110 period=100 chain=USER,0x10110,0x10010 times=3
		sample pid=7 ip=0x10010 period=100 chain=USER,0x10010
	EOF
	local option steps='point(0.5, 2); document.querySelector("tbody tr").click(); log(byId("matched").textContent)'
	for option in --percent-limit=50 --symbols=work; do
		report -s sym,dso,symoff "$option" -o page.html
		browse page.html <<<"$steps"
		[[ $output = "300 ns, 75.00%: work "*" in app"$'\n'"Matched: 75.00%" ]] || fail "$output"
	done
}

@test "a comparison is coloured by change, with stacks or from a saved report" {
	library app-1 main slower same faster
	library app-2 main slower.isra.0 same faster
	local side counts
	for side in "1 1000 1000 1000" "2 2500 1010 490"; do
		read -ra counts <<<"$side"
		mkrecording "${counts[0]}.data" <<-EOF
			event name=cpu-clock fields=+chain
			$(process "${counts[0]}" job "app-${counts[0]}")
			default pid=${counts[0]}
			sample ip=0x10110 chain=USER,0x10110,0x10010 times=${counts[1]}
			sample ip=0x10210 chain=USER,0x10210,0x10010 times=${counts[2]}
			sample ip=0x10310 chain=USER,0x10310,0x10010 times=${counts[3]}
		EOF
	done
	report -i 1.data -o 1.json
	for old in 1.data 1.json; do
		report_exits 1 diff $old 2.data --fail-above 50 -o page.html
		browse page.html <<-'EOF'
			log(byId("outcome").textContent); point(0.3, 2); tint(0.3, 2); tint(0.75, 2); tint(0.95, 2);
			sortBy("Change"); log(byId("table").tBodies[0].rows[0].innerText.replace(/\s+/g, " "));
			choose("side", "old"); tint(0.5, 2);
		EOF
		assert_equal "${output//µ/u}" "Failed: 1 of 4 costs grew by more than 50% beyond noise
1.00 us → 2.50 us, +150.0%: slower$([[ $old == *.json ]] || echo " in app-2")
red
grey
blue
1.00 us 2.50 us +1.50 us +150.0% +129.8% to +172.2% failed app-2 slower
grey"
	done
}
