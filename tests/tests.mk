# tests/test_NAME.c is a cmocka program, run by `make check-NAME`.
# tests/lua/NAME.lua runs on the simulator with `make check-lua-NAME`, and on a GPU with tests/gpu/*.lua.

C_TESTS := $(patsubst tests/test_%.c,%,$(wildcard tests/test_*.c))
LUA_TESTS := $(patsubst tests/lua/%.lua,%,$(wildcard tests/lua/*.lua))
SUPPORT_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard tests/support/*.c))
SANITIZERS := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
# Some tests copy the kit, and the copies need the compiler that set-up fetched.
TEST_ENVIRONMENT := XDG_CACHE_HOME=$(CURDIR)/build/cache ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99 \
	$(addprefix WARPLAB_CUDA=,$(wildcard $(DEPS)/cuda))

# Lists named bench-* or cluster-* are fetched only by the targets that need them.
TEST_PACKAGES := $(filter-out tests/packages/bench-% tests/packages/cluster%,$(wildcard tests/packages/*.txt))

.PHONY: test check check-c check-sanitized test-gpu
.SECONDARY:
test:
	@$(call GET_PACKAGES,$(TEST_PACKAGES))
	@$(MAKE) --output-sync=target check

check: check-c $(LUA_TESTS:%=check-lua-%)
check-c: $(C_TESTS:%=check-%)

check-sanitized:
	$(MAKE) BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZERS)' check-c

check-lua-%: $(BUILD)/warplab
	$(TEST_ENVIRONMENT) tests/support/run_lua.sh $< sim tests/lua/$*.lua

check-%: $(BUILD)/test_% $(BUILD)/warplab
	$(TEST_ENVIRONMENT) $<

$(BUILD)/test_%: $(BUILD)/tests/test_%.o $(SUPPORT_OBJECTS) $(KIT_OBJECTS)
	@$(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES) -lcmocka

# On a host that cannot build, name a program built elsewhere: make test-gpu WARPLAB=path/to/warplab
GPU_WARPLAB := $(if $(WARPLAB),$(abspath $(WARPLAB)),$(BUILD)/warplab)
GPU_TESTS := $(addprefix on-gpu-,$(wildcard tests/gpu/*.lua tests/lua/*.lua))
.PHONY: $(GPU_TESTS)
test-gpu: $(GPU_TESTS) $(GPU_WARPLAB)
	tests/gpu/commands.sh $(abspath $(GPU_WARPLAB))

$(GPU_TESTS): on-gpu-%: $(GPU_WARPLAB)
	tests/support/run_lua.sh $< gpu $*

-include $(wildcard $(BUILD)/tests/*.d $(BUILD)/tests/support/*.d)
