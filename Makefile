VERSION := 0.1.0

# VARIANT picks the flags, and the folder under build/ that holds the result.
VARIANT ?= release
BUILD := build/$(VARIANT)

PREFIX ?= /usr/local
# Only bash expands the tilde in PREFIX=~/.local.
override PREFIX := $(patsubst ~/%,$(HOME)/%,$(PREFIX))
BINDIR ?= $(PREFIX)/bin
MANDIR ?= $(PREFIX)/share/man
DOCDIR ?= $(PREFIX)/share/doc/maps-report
BASHDIR ?= $(PREFIX)/share/bash-completion/completions
ZSHDIR ?= $(PREFIX)/share/zsh/site-functions

FLAGS_release := -O2 -g -flto=auto -DNDEBUG
FLAGS_debug := -O1 -g
FLAGS_asan := -O1 -g -DWITH_ASAN -fsanitize=address,undefined -fno-sanitize-recover=all
FLAGS_tsan := -O1 -g -DWITH_TSAN -fsanitize=thread
# clang counts NULL + 0, the end of an empty array, as an overflow. gcc does not.
FLAGS_fuzz := $(FLAGS_asan) -fsanitize=fuzzer-no-link -fno-sanitize=pointer-overflow

WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wundef -Wvla -Wwrite-strings \
	-Wstrict-prototypes -Wmissing-prototypes -Wimplicit-fallthrough \
	-Wno-missing-field-initializers $(if $(WERROR),-Werror)
ALL_CPPFLAGS = -D_GNU_SOURCE -DVERSION='"$(VERSION)"' -Iutil $(CPPFLAGS)
ALL_CFLAGS = -std=gnu11 -pthread $(WARNINGS) $(FLAGS_$(VARIANT)) $(CFLAGS)
LDLIBS += -Wl,--as-needed -ltraceevent -ldw -lelf -lzstd -ldeflate -llzma -lz -liberty -ljson-c -lm

LIBRARY_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard util/*/*.c util/*/*/*.c)) \
	$(BUILD)/util/output/export/html_assets.o
COMMAND_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard cmd/*.c cmd/*/*.c))
LIBRARY := $(BUILD)/libmaps.a
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*_test.c))
TOOL_SOURCES := $(wildcard tests/tools/*.c tests/tools/*/*.c)
TOOL_NAMES := $(sort $(foreach file,$(TOOL_SOURCES),$(basename $(word 3,$(subst /, ,$(file))))))
TOOLS := $(TOOL_NAMES:%=$(BUILD)/tests/tools/%)

.PHONY: all install uninstall deb tools demo test run-tests lint bench fuzz clean FORCE
.SECONDARY:

all: maps-report

# A copy of the build that was last asked for, even if another is newer.
maps-report: $(BUILD)/maps-report FORCE
	@cmp -s $< $@ || cp -f $< $@

$(BUILD)/maps-report: $(COMMAND_OBJECTS) $(LIBRARY)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

$(LIBRARY): $(LIBRARY_OBJECTS)
	$(RM) $@
	$(AR) rcs $@ $^

$(BUILD)/tests/unit/%_test: $(BUILD)/tests/unit/%_test.o $(LIBRARY)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS) -lcmocka

# libFuzzer has a main() of its own, from which the harness calls ours.
$(BUILD)/harness: $(addprefix $(BUILD)/tests/fuzz/,harness.o probes.o) $(COMMAND_OBJECTS) $(LIBRARY)
	objcopy --redefine-sym main=program_main $(BUILD)/cmd/main.o $@-main.o
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -fsanitize=fuzzer -o $@ $(^:%/cmd/main.o=$@-main.o) $(LDLIBS)

tools: $(TOOLS)

# A tool is tests/tools/NAME.c, or all of tests/tools/NAME/.
tool_objects = $(patsubst tests/tools/%.c,$(BUILD)/tool-objects/%.o, \
	$(filter tests/tools/$(1).c tests/tools/$(1)/%,$(TOOL_SOURCES)))

.SECONDEXPANSION:
$(TOOLS): $$(call tool_objects,$$(@F)) $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LDLIBS)

define compile
@mkdir -p $(@D)
$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<
endef

# Only cmd/ can include the headers of cmd/.
$(COMMAND_OBJECTS): ALL_CPPFLAGS += -Icmd
$(BUILD)/cmd/main.o: Makefile # for VERSION

$(BUILD)/tool-objects/%.o: tests/tools/%.c | build/headers-found
	$(compile)

$(BUILD)/%.o: %.c | build/headers-found
	$(compile)

$(BUILD)/util/output/export/html_assets.o: util/output/export/html_assets.S $(wildcard util/output/export/html/*)
	$(compile)

build/headers-found: .ci/packages.txt
	@.ci/packages check $(CC) $(CPPFLAGS)
	@mkdir -p $(@D) && touch $@

# perf runs any perf-NAME on the PATH as `perf NAME`.
install: $(BUILD)/maps-report
	install -D $< "$(DESTDIR)$(BINDIR)/maps-report"
	ln -sf maps-report "$(DESTDIR)$(BINDIR)/perf-maps"
	install -Dm644 perf-maps.1 "$(DESTDIR)$(MANDIR)/man1/perf-maps.1"
	ln -sf perf-maps.1 "$(DESTDIR)$(MANDIR)/man1/maps-report.1"
	install -Dm644 packaging/completion.bash "$(DESTDIR)$(BASHDIR)/maps-report"
	ln -sf maps-report "$(DESTDIR)$(BASHDIR)/perf-maps"
	install -Dm644 packaging/completion.zsh "$(DESTDIR)$(ZSHDIR)/_maps-report"
	install -Dm644 -t "$(DESTDIR)$(DOCDIR)" Documentation/*

uninstall:
	$(RM) $(foreach name,maps-report perf-maps,"$(DESTDIR)$(BINDIR)/$(name)" \
		"$(DESTDIR)$(MANDIR)/man1/$(name).1" "$(DESTDIR)$(BASHDIR)/$(name)")
	$(RM) "$(DESTDIR)$(ZSHDIR)/_maps-report" \
		$(patsubst Documentation/%,"$(DESTDIR)$(DOCDIR)/%",$(wildcard Documentation/*))
	[ ! -d "$(DESTDIR)$(DOCDIR)" ] || rmdir --ignore-fail-on-non-empty "$(DESTDIR)$(DOCDIR)"

deb: $(BUILD)/maps-report
	$(RM) -r build/deb
	$(MAKE) -s install DESTDIR=build/deb PREFIX=/usr ZSHDIR=/usr/share/zsh/vendor-completions
	packaging/deb $(VERSION) build/deb

# These install packages first, so they leave the build to a second make.
SUBMAKE_FLAGS = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

demo:
	@.ci/packages install build
	@$(MAKE) $(SUBMAKE_FLAGS) -s all tools
	@tests/demo

test:
	@.ci/packages install build test extra
	@$(MAKE) $(SUBMAKE_FLAGS) -s run-tests

bench:
	@.ci/packages install build bench
	@$(MAKE) $(SUBMAKE_FLAGS) -s all tools
	tests/bench/run

fuzz:
	@.ci/packages install build test extra fuzz
	@$(MAKE) $(SUBMAKE_FLAGS) -s all tools
	@$(MAKE) $(SUBMAKE_FLAGS) -s VARIANT=fuzz CC=clang build/fuzz/harness
	tests/fuzz/run $(TARGETS)

# TESTS picks files by name: TESTS='reader symtab' is reader.bats and symtab_test.
ALL_TESTS := $(sort $(wildcard tests/cli/*.bats)) $(UNIT_TESTS)
CHOSEN_TESTS := $(filter $(if $(TESTS),$(foreach name,$(TESTS),%/$(name).bats %/$(name)_test),%),$(ALL_TESTS))

run-tests: $(BUILD)/maps-report $(TOOLS) $(CHOSEN_TESTS)
	@BUILD=$(BUILD) tests/run $(CHOSEN_TESTS)

lint: export TIDY_FLAGS = $(ALL_CPPFLAGS) -Icmd -std=gnu11
lint:
	@.ci/lint $(FILES)

clean:
	$(RM) -r build maps-report

-include $(LIBRARY_OBJECTS:.o=.d) $(COMMAND_OBJECTS:.o=.d) $(UNIT_TESTS:=.d)
-include $(TOOL_SOURCES:tests/tools/%.c=$(BUILD)/tool-objects/%.d)
-include $(wildcard $(BUILD)/tests/fuzz/*.d)
