# make check-manual   runs the commands in the manual's `sh` blocks. test_guides.c has the two pages that also
#                     show files and what is printed.

PAGES := $(filter-out tutorial instructors,$(patsubst docs/%.md,%,$(wildcard docs/*.md)))

.PHONY: check-manual
check: check-manual
check-manual: $(BUILD)/warplab
	$(TEST_ENVIRONMENT) tests/support/run_manual.sh $(abspath $< $(PAGES:%=docs/%.md))
