BUILD ?= build
CFLAGS ?= -O3 -g

LIBRARIES := libmicrohttpd jansson libpng egl glesv2 libisal libdeflate expat nettle
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2
COMPILE_FLAGS := -std=gnu11 -D_GNU_SOURCE -I. -pthread -ffp-contract=off -fno-math-errno $(WARNINGS) \
	$(shell pkg-config --cflags $(LIBRARIES))
LINK_FLAGS := -pthread -Wl,--as-needed $(shell pkg-config --libs $(LIBRARIES)) -lunistring -lm

SOURCES := $(sort $(shell find render api server -name '*.c'))
EMBEDDED := $(sort $(shell find shaders api -type f ! -name '*.[ch]'))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/embedded_files.o

$(BUILD)/tarn: $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LINK_FLAGS)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(COMPILE_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/embedded_files.o: tools/embed.sh $(EMBEDDED)
	@mkdir -p $(@D)
	tools/embed.sh $(EMBEDDED) | $(CC) -I. -x c -c -o $@ -

-include $(OBJECTS:.o=.d)
include tests/tests.mk
