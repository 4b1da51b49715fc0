.PHONY: bench bench-interface
bench: bench-interface
bench-interface: $(BUILD)/warplab
	tests/bench/interface.sh $<
