# make check-labs   proves that every lab marks as it should, and that no untouched starter earns a point

.PHONY: check-labs
check: check-labs
check-labs: $(BUILD)/warplab
	$(TEST_ENVIRONMENT) $< lab verify >$(BUILD)/proofs.txt; status=$$?; cat $(BUILD)/proofs.txt; exit $$status
	! grep 'starter: earns [1-9]' $(BUILD)/proofs.txt
