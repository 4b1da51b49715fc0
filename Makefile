# make        builds build/warplab
# make run    gets what is missing, builds, and opens the course
# make test   the same set-up, then the tests

BUILD ?= build
DEPS := $(CURDIR)/.deps
CUDA_INCLUDE := $(patsubst %/nvrtc.h,%,$(firstword $(wildcard $(addsuffix /include/nvrtc.h,$(DEPS)/cuda $(CUDA_HOME) /usr/local/cuda /usr))))

PACKAGES := lua5.4 ncursesw jansson libcmark minizip libmd stb
CFLAGS ?= -O2 -g
# No fused multiply-adds unless asked for, so that results are the same on every CPU.
ALL_CFLAGS = -std=gnu11 -D_GNU_SOURCE -Wall -Wextra -fopenmp -ffp-contract=off -fno-math-errno -I. -I$(BUILD) \
	-idirafter $(CUDA_INCLUDE) $(PACKAGE_CFLAGS) $(CFLAGS)
PACKAGE_CFLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES) 2>/dev/null))
# Linked statically, so that the program also runs on hosts that lack these libraries.
LIBRARIES := -Wl,-Bstatic $(filter-out -lm -ldl,$(shell pkg-config --static --libs $(PACKAGES) 2>/dev/null)) -lcsv -Wl,-Bdynamic -lm -ldl

FOLDERS := base engine datasets kernels scripts grading tui
SOURCES := $(shell find $(FOLDERS) -name '*.c' | sort)
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
KIT_OBJECTS := $(filter-out $(BUILD)/tui/main.o,$(OBJECTS))

.PHONY: all clean FORCE
all: $(BUILD)/warplab

$(BUILD)/warplab: $(OBJECTS)
	$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

$(BUILD)/%.o: %.c | $(BUILD)/registry.h
	@mkdir -p $(@D)
	$(CC) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/kernels/%.o $(BUILD)/engine/sim/%.o: ALL_CFLAGS += -O3
$(BUILD)/kernels/matmul/cpu.o $(BUILD)/kernels/convolution/cpu.o: ALL_CFLAGS += -ffp-contract=fast

# Adding a command or a family is adding a file.
COMMANDS := $(patsubst tui/command_%.c,X(%),$(sort $(wildcard tui/command_*.c)))
NATIVE_FAMILIES := $(patsubst kernels/%/native.c,X(%),$(sort $(wildcard kernels/*/native.c)))
$(BUILD)/registry.h: FORCE
	@mkdir -p $(@D)
	@printf '#define COMMANDS(X) %s\n#define NATIVE_FAMILIES(X) %s\n' '$(COMMANDS)' '$(NATIVE_FAMILIES)' >$@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@

clean:
	rm -rf build

include $(sort $(wildcard tests/*.mk))
-include $(OBJECTS:.o=.d)
