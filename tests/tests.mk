# Each tests/**/NAME_test.c is a program. ONLY names the ones to run, with or without `.c`, and
# TEST one test of theirs.
TEST_SOURCES := $(sort $(shell find tests -name '*_test.c'))
SUPPORT_SOURCES := $(wildcard tests/support/*.c)
TESTS := $(addprefix $(BUILD)/,$(basename $(or $(ONLY),$(TEST_SOURCES))))

# How long each suite last took. The instrumented build shares it.
TEST_TIMES := $(BUILD)/test-times.txt

FLOOR := $(BUILD)/tests/bench/floor

.PHONY: test check references sanitize bench conformance score stress

test:
	@tools/packages.sh install build run test
	@$(MAKE) check
	@$(MAKE) check-playground

check: $(TESTS) $(BUILD)/libtarn.so $(if $(filter $(BUILD)/tests/server/% $(BUILD)/tests/deploy/%,$(TESTS)),$(BUILD)/tarn)
	@TARN_PROGRAM=$(abspath $(BUILD)/tarn) TARN_TEST='$(TEST)' TEST_TIMES=$(TEST_TIMES) \
		tools/run-tests.sh $(abspath $(TESTS))

references:
	@rm -f tests/render/references/*.png
	@RENEW_REFERENCES=1 $(MAKE) check ONLY=tests/render/references_test

# One instrumented build serves `sanitize` and `fuzz`. Only parsers have their comparisons traced,
# since that slows loops over pixels and finds no new input there. Clang 14 does not define
# __SANITIZE_ADDRESS__ by itself, and as a C driver it links no runtime for the checks of C++.
SANITIZED := $(BUILD)/sanitize
SANITIZED_MAKE = $(MAKE) BUILD=$(SANITIZED) CC=clang EXTRA_OBJECTS=$(SANITIZED)/tools/sanitize.o \
	CFLAGS='-O1 -g -fno-omit-frame-pointer -fno-sanitize-recover=all \
	-fsanitize=address,undefined,float-cast-overflow -fno-sanitize=vptr,function -D__SANITIZE_ADDRESS__' INSTRUMENTED=1
ifdef INSTRUMENTED
COVERAGE := -fsanitize=fuzzer-no-link
PIXEL_FOLDERS := render api/output api/diff api/sketch
$(OBJECTS) $(BUILD)/tests/fuzz/targets.o: private OWN_FLAGS = $(COVERAGE) \
	$(if $(filter $(addsuffix /%,$(PIXEL_FOLDERS)),$<),-fno-sanitize-coverage=trace-cmp)
endif

# Reports go to files, so that one from a worker whose exit no test sees still fails the run.
REPORTS := $(abspath $(SANITIZED)/reports)
# ASan guesses the bounds of a loaded library's thread-local block, and a wrong guess now and then
# crashes the leak check.
sanitize: export ASAN_OPTIONS = log_path=$(REPORTS)/report:intercept_tls_get_addr=0
sanitize: export UBSAN_OPTIONS = log_path=$(REPORTS)/report:print_stacktrace=1
sanitize:
	@tools/packages.sh install build sanitize
	@rm -rf $(REPORTS) && mkdir -p $(REPORTS)
	@+$(SANITIZED_MAKE) check TEST_TIMES=$(TEST_TIMES); \
		status=$$?; ! grep -rh '' $(REPORTS) && exit $$status

# The settings that each name the command of an outside program.
OUTSIDE := TILED TMXRASTERIZER LOVE GODOT CHROMIUM
OUTSIDE_OPTIONS = $(foreach name,$(OUTSIDE),$(if $($(name)),--outside '$(name)=$($(name))'))

bench: export BENCH_WHERE = $(WHERE)
bench: $(if $(CHROMIUM),node_modules/.package-lock.json)
	@tools/packages.sh install build run bench
	@$(MAKE) $(BUILD)/tarn $(FLOOR)
	@$(PYTHON) tests/bench --program $(BUILD)/tarn --floor $(FLOOR) $(if $(MAP),--map '$(MAP)') \
		$(if $(WHERE),--where "$$BENCH_WHERE") $(if $(DEVICE),--device $(DEVICE)) \
		$(if $(ONLY),--only $(ONLY)) $(OUTSIDE_OPTIONS)

stress: $(BUILD)/tarn
	@$(PYTHON) tests/stress --program $(BUILD)/tarn $(if $(REQUESTS),--requests $(REQUESTS))

conformance: $(if $(CHROMIUM),node_modules/.package-lock.json)
	$(if $(CORPUS),,$(error Name a folder of maps: make conformance CORPUS=DIR))
	@tools/packages.sh install build run conformance
	@$(MAKE) $(BUILD)/tarn
	@$(PYTHON) tests/conformance '$(CORPUS)' --program $(BUILD)/tarn $(if $(ONLY),--only $(ONLY)) \
		$(OUTSIDE_OPTIONS) \
		$(if $(QUICK),--quick) $(if $(OUTSIDE_ROOT),--outside-root '$(OUTSIDE_ROOT)')

score: $(BUILD)/tarn
	$(if $(CORPUS),,$(error Name a folder of labelled maps: make score CORPUS=DIR))
	@$(PYTHON) tests/score '$(CORPUS)' --program $(BUILD)/tarn --sheets $(BUILD)/score \
		$(if $(ONLY),--only $(ONLY)) $(if $(VARIANTS),--variants $(VARIANTS)) \
		$(if $(HELD_OUT),--held-out) $(if $(REQUIRE),--require '$(REQUIRE)')

$(FLOOR): %: %.o | $(BUILD)/libtarn.so
	@echo "LINK $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(abspath $|) $(LINK_FLAGS)

# Suites load the program's code as a shared library, so a change to it relinks none of them.
$(TEST_SOURCES:%.c=$(BUILD)/%): %: %.o $(EXTRA_OBJECTS) $(BUILD)/support.a | $(BUILD)/libtarn.so
	@echo "LINK $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(abspath $|) $(LINK_FLAGS) $$(pkg-config --libs check)

$(BUILD)/libtarn.so: $(OBJECTS)
	@echo "LINK $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -shared -o $@ $^ $(LINK_FLAGS)

# From an archive, the linker takes only what a suite uses.
$(BUILD)/support.a: $(SUPPORT_SOURCES:%.c=$(BUILD)/%.o)
	@rm -f $@
	@$(AR) qcs $@ $^

# A suite spends its time in the library, so optimising its own code further only slows the build.
$(BUILD)/%_test.o: private CFLAGS += -O1

-include $(patsubst %.c,$(BUILD)/%.d,$(TEST_SOURCES) $(SUPPORT_SOURCES)) $(FLOOR).d
