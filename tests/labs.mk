# make check-labs   proves that every lab marks as it should

.PHONY: check-labs
check: check-labs
check-labs: $(BUILD)/warplab
	$(TEST_ENVIRONMENT) $< lab verify
