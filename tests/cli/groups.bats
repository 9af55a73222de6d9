# Several events: apart, side by side, and read by a leader.
load helpers
load views

# three_events [GROUP-LINE] [FIELDS]: `idle` has no samples.
three_events() {
	mkrecording <<-EOF
		event name=time ${2:-}
		event name=idle ${2:-}
		event name=faults ${2:-}
		${1:-}
		$(program 1 app)
		sample event=0 ip=$WORK period=60 ${2:+chain=USER,$WORK,$MAIN}
		sample event=0 ip=$LEAF period=20 times=2 ${2:+chain=USER,$LEAF,$MAIN}
		sample event=2 ip=$LEAF period=1 ${2:+chain=USER,$LEAF,$MAIN}
		sample event=2 ip=$COPY period=3 ${2:+chain=USER,$COPY,$LEAF,$MAIN}
	EOF
}

headings() {
	grep '^# Samples' <<<"$output" | cut -d' ' -f3- | tr -s ' ' | paste -sd ';'
}

@test "a recorded group is one table, and each share is of its own event" {
	three_events "group name=trio"
	like_perf -s sym -n "60.00% 0.00% 1 0 [.] work;40.00% 25.00% 2 1 [.] leaf;0.00% 75.00% 0 1 [.] copy"
	assert_equal "$(headings)" "5 of events 'trio { time, faults }'"
}

@test "--no-group splits a group, and its leader is still headed 'of events'" {
	three_events "group name=trio"
	like_perf -s dso --no-group "100.00% app;75.00% libc.so;25.00% app"
	assert_equal "$(headings)" "3 of events 'time';2 of event 'faults'"
}

@test "--group joins events that were recorded apart" {
	three_events
	like_perf -s dso "100.00% app;75.00% libc.so;25.00% app"
	assert_equal "$(headings)" "3 of event 'time';2 of event 'faults'"
	like_perf -s dso --group "100.00% 25.00% app;0.00% 75.00% libc.so"
	assert_equal "$(headings)" "5 of events 'time, faults'"
	like_perf -s dso --no-group "100.00% app;75.00% libc.so;25.00% app"
	assert_equal "$(headings)" "3 of events 'time';2 of event 'faults'"
}

@test "--no-skip-empty shows events without samples" {
	three_events "group name=trio"
	like_perf -s dso --no-skip-empty "100.00% 0.00% 25.00% app;0.00% 0.00% 75.00% libc.so"
	three_events
	like_perf -s dso --no-skip-empty "100.00% app;75.00% libc.so;25.00% app"
	assert_equal "$(headings)" "3 of event 'time';0 of event 'idle';2 of event 'faults'"
}

@test "--group-sort-idx orders by a member, counting the empty ones" {
	three_events "group name=trio"
	like_perf -s sym --group-sort-idx 2 "0.00% 75.00% [.] copy;40.00% 25.00% [.] leaf;60.00% 0.00% [.] work"
	like_perf -s sym --group-sort-idx 9 "60.00% 0.00% [.] work;40.00% 25.00% [.] leaf;0.00% 75.00% [.] copy"
	refused "add --group" --no-group --group-sort-idx 2
	three_events
	refused "add --group" --group-sort-idx 2
}

@test "--group-sort-idx holds with children too" {
	three_events "group name=trio" fields=+chain
	unlike_perf -g none -F overhead_children,sym --group-sort-idx 2 \
		"40.00% 100.00% [.] leaf;100.00% 100.00% [.] main;0.00% 75.00% [.] copy;60.00% 0.00% [.] work"
}

@test "a group has children for each member, and the graphs of its leader" {
	three_events "group name=trio" fields=+chain
	report_like_perf --symfs root -s dso,sym
	assert_contains "$(rows)" "40.00% 100.00% 40.00% 25.00% app [.] leaf"
}

@test "a group is a hierarchy too" {
	three_events "group name=trio"
	like_perf -H -s dso,sym "100.00% 25.00% app;60.00% 0.00% [.] work;40.00% 25.00% [.] leaf;0.00% 75.00% libc.so;0.00% 75.00% [.] copy"
}

@test "a leader's samples count for each member by how far its counter moved" {
	mkrecording <<-EOF
		event name=time fields=+read read_format=id,group
		event name=faults fields=+read read_format=id,group
		group name=pair
		$(program 1 app)
		sample ip=$WORK read=100,1
		sample ip=$LEAF read=130,1
		sample ip=$WORK read=200,8
	EOF
	like_perf -F period,sample,sym "170 8 2 2 [.] work;30 0 1 0 [.] leaf"
}

@test "a note says that a counter's reading after a loss has the weight of the lost ones" {
	mkrecording <<-EOF
		event name=time fields=+read read_format=id
		sample read=10
		lost count=98
		sample read=1000
	EOF
	report -F period
	assert_rows <<<1000
	assert_contains "$stderr" "weight of all that was lost"
}

@test "the public groups and hybrid CPUs are as in perf" {
	require_corpus
	local name option
	for name in quipper-group-4.14 quipper-groups-systemwide-4.4 quipper-multi-event-3.8 quipper-hybrid-5.15; do
		for option in --group --no-group --no-skip-empty; do
			assert_same_as_perf -f -i "$CORPUS/$name.data" -s dso -n "$option"
		done
	done
}

@test "fresh groups are as in perf" {
	require_reference_perf
	local events
	for events in '{cpu-clock,page-faults}' '{cpu-clock,page-faults}:S'; do
		record -e "$events" -- awk 'BEGIN { for (i = 0; i < 100000; i++) seen[i] = i }'
		assert_same_as_perf -s dso -n
		assert_same_as_perf -s dso --group-sort-idx 1
	done
}
