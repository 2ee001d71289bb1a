# One program holds every target, so the instrumented objects are built once.
FUZZED := $(BUILD)/fuzz
FUZZ_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/fuzz/*.c))
FUZZ_SECONDS := $(if $(filter command line,$(origin SECONDS)),$(SECONDS),300)

.PHONY: fuzz
fuzz:
	@tools/packages.sh install build fuzz
	@$(MAKE) $(FUZZED)/fuzzer BUILD=$(FUZZED) CC=clang \
		CFLAGS='-O1 -g -fno-omit-frame-pointer -fsanitize=fuzzer-no-link $(SANITIZERS)'
	@tests/fuzz/run.sh $(FUZZED) $(FUZZ_SECONDS) $(ONLY)

$(BUILD)/fuzzer: $(FUZZ_OBJECTS) $(filter-out $(BUILD)/server/%,$(OBJECTS)) \
		$(BUILD)/server/remote/manifest.o $(BUILD)/server/pool/fingerprint.o
	@echo "LINK $@"
	@$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LINK_FLAGS)

-include $(FUZZ_OBJECTS:.o=.d)
