# One program holds every target, so the instrumented objects are built once.
FUZZ_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/fuzz/*.c))
FUZZ_SECONDS := $(if $(filter command line,$(origin SECONDS)),$(SECONDS),300)

.PHONY: fuzz
fuzz:
	@tools/packages.sh install build sanitize
	@+$(SANITIZED_MAKE) $(SANITIZED)/fuzzer
	@tests/fuzz/run.sh $(SANITIZED) $(FUZZ_SECONDS) $(ONLY)

$(BUILD)/fuzzer: $(FUZZ_OBJECTS) $(filter-out $(BUILD)/server/%,$(OBJECTS)) \
		$(BUILD)/server/remote/manifest.o $(BUILD)/server/http/body_hash.o $(BUILD)/server/digest.o
	@echo "LINK $@"
	@$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LINK_FLAGS)

-include $(FUZZ_OBJECTS:.o=.d)
