# make bench-sim   the simulator's speed beside Oclgrind's

.PHONY: bench-sim
bench-sim: $(BUILD)/warplab
	@$(call GET_PACKAGES,tests/packages/bench-sim.txt)
	tests/bench/sim.sh $<
