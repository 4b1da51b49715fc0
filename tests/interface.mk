.PHONY: bench-interface
bench-interface: $(BUILD)/warplab
	tests/bench/interface.sh $<
