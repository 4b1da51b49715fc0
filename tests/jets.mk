# make check-jets-fastjet [BACKEND=gpu]   the CPU version and the stages against FastJet
# make bench-jets                         the last stage beside FastJet, on a GPU
# For a host that cannot build, bring build/warplab and build/fastjet, and add WARPLAB=build/warplab.

FASTJET := $(BUILD)/fastjet
BESIDE_FASTJET := $(if $(WARPLAB),,$(BUILD)/warplab $(FASTJET)/fastjet_peer)

.PHONY: check-jets-fastjet bench-jets
check: check-jets-fastjet

check-jets-fastjet: $(BESIDE_FASTJET)
	$(TEST_ENVIRONMENT) tests/jets/beside_fastjet.sh check $(or $(WARPLAB),$<) $(or $(BACKEND),sim) $(FASTJET)

bench-jets: $(BESIDE_FASTJET)
	tests/jets/beside_fastjet.sh bench $(or $(WARPLAB),$<) gpu $(FASTJET)

$(FASTJET)/fastjet_peer: tests/jets/fastjet_peer.cc $(filter $(BUILD)/base/% $(BUILD)/datasets/%,$(OBJECTS))
	@mkdir -p $(@D)
	@cp $(wildcard $(addsuffix /usr/share/doc/fastjet-examples/examples/*.dat,/. $(SYSTEM))) $(@D)
	$(CXX) -O2 -Wall -Wextra -fopenmp -I. -o $@ $^ -static-libstdc++ -Wl,-Bstatic -lfastjet -Wl,-Bdynamic $(LIBRARIES)
