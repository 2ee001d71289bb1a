# docs/development.md describes the targets.
BUILD ?= build
CFLAGS ?= -O3 -g
PYTHON ?= /usr/bin/python3

MAKEFLAGS += --no-print-directory --no-builtin-rules
ifeq ($(MAKELEVEL)$(filter clean,$(MAKECMDGOALS)),0)
MAKEFLAGS += -j$(shell nproc)
endif

# Each library also has a line in tools/packages.txt.
LIBRARIES := libmicrohttpd jansson libpng egl glesv2 libisal libdeflate expat libzstd nettle libarchive libjpeg libgif libwebp libwebpdemux libwebpmux vpx libmatroska libebml zlib libpcre2-8 libcurl
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 \
	-Wno-missing-field-initializers \
	$(if $(WERROR),-Werror)
COMPILE_FLAGS := -std=gnu11 -D_GNU_SOURCE -I. -pthread -ffp-contract=off -fno-math-errno \
	-fPIC -fno-semantic-interposition \
	$(WARNINGS) $(shell pkg-config --cflags $(LIBRARIES) 2>/dev/null)
CXX_COMPILE_FLAGS := -std=gnu++17 $(filter-out -std=% -W%-prototypes,$(COMPILE_FLAGS))
LINK_FLAGS := -pthread -Wl,--as-needed $(shell pkg-config --libs $(LIBRARIES) 2>/dev/null) \
	-lunistring -lstdc++ -lm

SOURCES := $(sort $(shell find render api server -name '*.c' -o -name '*.cc'))
EMBEDDED := $(sort $(shell find shaders api server -type f ! -name '*.[ch]' ! -name '*.cc'))
OBJECTS := $(patsubst %,$(BUILD)/%.o,$(basename $(SOURCES))) $(BUILD)/embedded_files.o

.DELETE_ON_ERROR:
.PHONY: run clean toolchain always

$(BUILD)/tarn: $(OBJECTS) $(EXTRA_OBJECTS)
	@echo "LINK $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LINK_FLAGS)

# A second make, because this one read the libraries' flags before they were installed.
run:
	@tools/packages.sh install build run
	@$(MAKE) $(BUILD)/tarn
	$(BUILD)/tarn serve

clean:
	rm -rf $(BUILD)

$(BUILD)/%.o: %.c $(BUILD)/flags.txt
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(COMPILE_FLAGS) $(CPPFLAGS) $(CFLAGS) $(OWN_FLAGS) -MMD -MP -c -o $@ $<

# C++ is only for calling a library that has no other interface.
$(BUILD)/%.o: %.cc $(BUILD)/flags.txt
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(CXX_COMPILE_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/embedded_files.o: tools/embed.sh $(EMBEDDED) $(BUILD)/files.txt
	@tools/embed.sh $(EMBEDDED) >$(@:.o=.c)
	@$(CC) -I. -fPIC -c -o $@ $(@:.o=.c)

# These change only when their text does, so that new flags or a removed file cause a rebuild.
$(BUILD)/flags.txt: export TEXT = $(CC) $(COMPILE_FLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS)
$(BUILD)/files.txt: export TEXT = $(SOURCES) $(EMBEDDED)
$(BUILD)/flags.txt $(BUILD)/files.txt: toolchain
	@mkdir -p $(@D)
	@echo "$$TEXT" | cmp -s - $@ || echo "$$TEXT" >$@

toolchain:
	@pkg-config --print-errors --short-errors --exists $(LIBRARIES) && \
		$(CC) $(CPPFLAGS) -include unistr.h -fsyntax-only -x c++ /dev/null || { \
		echo "tarn needs these packages, by their Debian names: $$(tools/packages.sh missing build)"; \
		echo 'On Debian and Ubuntu, `make run` and `make test` install them.'; exit 1; } >&2

-include $(OBJECTS:.o=.d)
include tests/tests.mk tests/playground/playground.mk tests/fuzz/fuzz.mk tools/lint.mk tools/generated.mk tools/install.mk
