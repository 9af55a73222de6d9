# Filters, with one another and with other options. table.bats has each on its own.
load helpers
load views

@test "a filter that is given twice keeps only its last list" {
	mkrecording <<-EOF
		event name=e
		$(program 1 one)
		$(program 2 two)
		sample pid=1 cpu=0 ip=$LEAF
		sample pid=2 cpu=1 ip=$COPY
	EOF
	like_perf -F sample,pid -c one -c two "1 2:two"
	like_perf -F sample,pid -d app -d libc.so "1 2:two"
	like_perf -F sample,pid -S leaf -S copy "1 2:two"
	like_perf -F sample,pid --pid 1 --pid 2 "1 2:two"
	like_perf -F sample,pid -C 0 -C 1 "1 2:two"
}

@test "--symbol-filter keeps the outer levels of the rows that it finds" {
	two_programs fields=+chain
	unlike_perf -g none -H -s comm,sym main "80.00% 80.00% server;80.00% 0.00% [.] main;20.00% 20.00% job;20.00% 0.00% [.] main"
	unlike_perf -g none -H -s comm,sym work "80.00% 80.00% server;80.00% 10.00% [.] work"
}

@test "--symbol-filter tests the function that --ignore-callees charges" {
	two_programs fields=+chain
	unlike_perf -g none --no-children -s sym --ignore-callees work work "80.00% [.] work"
	unlike_perf -g none --no-children -s sym --ignore-callees work leaf "20.00% [.] leaf"
}

@test "a note blames only the filter that is at fault" {
	two_programs
	report --symfs root --pid 99 -d app
	assert_equal "$stderr" "maps-report: note: --pid matches no sample"
	report --symfs root -c job -d libc.so
	assert_equal "$stderr" "maps-report: note: --dsos matches no sample of the chosen tasks"
	report --symfs root -c job -d '[unknown]'
	assert_contains "$stderr" "--dsos matches no sample"
}

@test "a bracket that does not close hides no name in a list" {
	mkrecording <<-EOF
		event name=e
		$(program 1 'search[n')
		$(program 2 job)
		sample pid=1 ip=$LEAF period=3
		sample pid=2 ip=$WORK
	EOF
	like_perf -s comm -c 'search[n,job' "75.00% search[n;25.00% job"
	like_perf -s sym -S 'leaf,f(,work' "75.00% [.] leaf;25.00% [.] work"
}

@test "-U hides unnamed code however that is grouped" {
	mkrecording <<-EOF
		event name=e fields=+chain
		$(program 1 app)
		mmap2 start=0x30000 name=/gone
		sample ip=0x30010 chain=USER,0x30010,$MAIN
		sample ip=$LEAF chain=USER,$LEAF,0x30010,$MAIN
	EOF
	report --symfs root -U --format folded
	assert_output <<<"app;main;leaf 1"
	report diff perf.data perf.data --symfs root -U
	refute_contains "$output" gone
	report --symfs root --format folded --symbol-filter gone
	assert_equal "$output" ""
}

@test "the share of lost samples does not depend on filters" {
	mkrecording <<<$'event name=e\nsample cpu=1\nsample cpu=0 times=98\nlost_samples count=1'
	report -C 1
	assert_contains "$stderr" "(1.00%) were lost"
	report -C 1 -o saved.json
	report diff saved.json perf.data -C 1 --fail-above 10
}

@test "a relative share means the same to a report and to annotate" {
	two_programs fields=+chain
	unlike_perf -g none --percentage relative --symbol-filter work -s comm,sym "80.00% 10.00% server [.] work"
	unlike_perf -g none --percentage relative -c server --symbol-filter work -s sym "100.00% 12.50% [.] work"
	report annotate --symfs root -c job --percentage relative --percent-limit 50
	assert_contains "$output" "<leaf>"
}
