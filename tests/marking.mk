# make reference          rewrites docs/lua.md from the annotations; `make test` checks that it is current
# make check-gradescope   builds an autograder in a clean Debian root, and marks in it within Gradescope's limits
# make bench-grade        marks classes of 300 and 3000

.PHONY: reference check-reference check-gradescope bench-grade
reference: $(BUILD)/warplab
	$< run scripts/setup/reference.lua >$(BUILD)/lua.md
	mv $(BUILD)/lua.md docs/lua.md

check: check-reference
check-reference: $(BUILD)/warplab
	$< run scripts/setup/reference.lua | diff docs/lua.md - || { echo "Run: make reference"; exit 1; }

check-gradescope: $(BUILD)/warplab
	tests/portability/gradescope.sh $(abspath $<) $(ROOT)

bench-grade: $(BUILD)/warplab
	tests/bench/grade.sh $(abspath $<) $(or $(LAB),coalescing) $(or $(STUDENTS),300 3000)
