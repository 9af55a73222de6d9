# The commands of Documentation/ci-gate.md, as they are written there.

load helpers

@test "the guide leads to a gate that passes, and then names what became slower" {
	require_recording
	require_command git make
	mkdir bin
	ln -s "$MAPS_REPORT" bin/maps-report
	git config --global user.name tester
	git config --global user.email tester@localhost
	awk '/^```/ { inside = $0 == "```sh"; next } inside' "$ROOT/Documentation/ci-gate.md" >guide
	run -0 env PATH="$PWD/bin:$PATH" sh -e guide </dev/null
	assert_equal "$(grep '^exit' <<<"$output")" $'exit 1\nexit 1'
	assert_contains "$output" "FAILED: app parse: cpu-clock:u went from"
	# shellcheck disable=SC2016
	assert_contains "$output" '| **FAILED** | `app` | `parse` |'
	assert_contains "$output" "  app render: cpu-clock:u went from"
}
