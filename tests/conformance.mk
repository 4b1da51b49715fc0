# make check-conformance [CASE=text]   the simulator against the H100's records; see tests/conformance/README.md
# make record-conformance              makes the records anew, on a GPU host with Nsight Compute

.PHONY: check-conformance record-conformance
check: check-conformance

check-conformance: $(BUILD)/warplab
	echo 'require("tests.conformance.check")("$(CASE)", "$(RECORDS)")' >$(BUILD)/conformance.lua
	$(TEST_ENVIRONMENT) tests/support/run_lua.sh $< sim $(BUILD)/conformance.lua

record-conformance: $(if $(WARPLAB),,$(BUILD)/warplab)
	tests/conformance/record.sh $(or $(WARPLAB),$<) $(or $(RECORDS),tests/conformance/records) "$(CASE)" $(FULL)
