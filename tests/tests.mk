# Each tests/**/NAME_test.c is a program. ONLY names the ones to run, with or without `.c`.
TEST_SOURCES := $(sort $(shell find tests -name '*_test.c'))
SUPPORT_SOURCES := $(wildcard tests/support/*.c)
TESTS := $(addprefix $(BUILD)/,$(basename $(or $(ONLY),$(TEST_SOURCES))))

.PHONY: check
check: $(TESTS) $(if $(filter $(BUILD)/tests/server/%,$(TESTS)),$(BUILD)/tarn)
	@TARN_PROGRAM=$(abspath $(BUILD)/tarn) tools/run-tests.sh $(abspath $(TESTS))

$(TEST_SOURCES:%.c=$(BUILD)/%): %: %.o $(BUILD)/support.a $(BUILD)/tarn.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LINK_FLAGS) $$(pkg-config --libs check)

# From an archive, the linker takes only what a test uses.
$(BUILD)/support.a: $(SUPPORT_SOURCES:%.c=$(BUILD)/%.o)
$(BUILD)/tarn.a: $(filter-out $(BUILD)/server/main.o,$(OBJECTS))
$(BUILD)/support.a $(BUILD)/tarn.a:
	@rm -f $@
	@$(AR) qcs $@ $^

-include $(patsubst %.c,$(BUILD)/%.d,$(TEST_SOURCES) $(SUPPORT_SOURCES))
