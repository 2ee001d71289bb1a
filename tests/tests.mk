# Each tests/**/NAME_test.c is a program. ONLY names the ones to run, with or without `.c`.
TEST_SOURCES := $(sort $(shell find tests -name '*_test.c'))
SUPPORT_SOURCES := $(wildcard tests/support/*.c)
TESTS := $(addprefix $(BUILD)/,$(basename $(or $(ONLY),$(TEST_SOURCES))))

FLOOR := $(BUILD)/tests/bench/floor

.PHONY: test check references sanitize bench conformance stress

test:
	@tools/packages.sh install build run test
	@$(MAKE) check
	@$(MAKE) check-playground

check: $(TESTS) $(if $(filter $(BUILD)/tests/server/% $(BUILD)/tests/deploy/%,$(TESTS)),$(BUILD)/tarn)
	@TARN_PROGRAM=$(abspath $(BUILD)/tarn) tools/run-tests.sh $(abspath $(TESTS))

references:
	@rm -f tests/render/references/*.png
	@RENEW_REFERENCES=1 $(MAKE) check ONLY=tests/render/references_test

# Reports go to files, so that one from a worker whose exit no test sees still fails the run.
# With GCC, UBSan honours log_path only when both runtimes are linked statically.
SANITIZERS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
SANITIZED := $(BUILD)/sanitize
REPORTS := $(abspath $(SANITIZED)/reports)
# GCC 12 guesses the bounds of a loaded library's thread-local block, and a wrong guess now and then
# crashes the leak check.
sanitize: export ASAN_OPTIONS = log_path=$(REPORTS)/report:intercept_tls_get_addr=0
sanitize: export UBSAN_OPTIONS = log_path=$(REPORTS)/report:print_stacktrace=1
sanitize:
	@rm -rf $(REPORTS) && mkdir -p $(REPORTS)
	@$(MAKE) check BUILD=$(SANITIZED) EXTRA_OBJECTS=$(SANITIZED)/tools/sanitize.o \
		CFLAGS='-O1 -g -fno-omit-frame-pointer $(SANITIZERS)' \
		LDFLAGS='-static-libasan -static-libubsan'; \
		status=$$?; ! grep -rh '' $(REPORTS) && exit $$status

bench: export BENCH_WHERE = $(WHERE)
bench:
	@tools/packages.sh install build run bench
	@$(MAKE) $(BUILD)/tarn $(FLOOR)
	@$(PYTHON) tests/bench --program $(BUILD)/tarn --floor $(FLOOR) $(if $(MAP),--map '$(MAP)') \
		$(if $(WHERE),--where "$$BENCH_WHERE") $(if $(DEVICE),--device $(DEVICE)) \
		$(if $(ONLY),--only $(ONLY))

stress: $(BUILD)/tarn
	@$(PYTHON) tests/stress --program $(BUILD)/tarn $(if $(REQUESTS),--requests $(REQUESTS))

# The settings that each name the command of an outside program.
OUTSIDE := TILED TMXRASTERIZER
conformance:
	$(if $(CORPUS),,$(error Name a folder of maps: make conformance CORPUS=DIR))
	@tools/packages.sh install build run conformance
	@$(MAKE) $(BUILD)/tarn
	@$(PYTHON) tests/conformance '$(CORPUS)' --program $(BUILD)/tarn $(if $(ONLY),--only $(ONLY)) \
		$(foreach name,$(OUTSIDE),$(if $($(name)),--outside '$(name)=$($(name))')) \
		$(if $(OUTSIDE_ROOT),--outside-root '$(OUTSIDE_ROOT)')

$(FLOOR): %: %.o $(BUILD)/tarn.a
	@echo "LINK $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LINK_FLAGS)

$(TEST_SOURCES:%.c=$(BUILD)/%): %: %.o $(EXTRA_OBJECTS) $(BUILD)/support.a $(BUILD)/tarn.a
	@echo "LINK $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LINK_FLAGS) $$(pkg-config --libs check)

# From an archive, the linker takes only what a test uses.
$(BUILD)/support.a: $(SUPPORT_SOURCES:%.c=$(BUILD)/%.o)
$(BUILD)/tarn.a: $(filter-out $(BUILD)/server/main.o,$(OBJECTS))
$(BUILD)/support.a $(BUILD)/tarn.a:
	@rm -f $@
	@$(AR) qcs $@ $^

-include $(patsubst %.c,$(BUILD)/%.d,$(TEST_SOURCES) $(SUPPORT_SOURCES)) $(FLOOR).d
