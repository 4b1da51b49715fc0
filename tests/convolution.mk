# make bench-convolution   needs a GPU and NPP. On a host that cannot build, add WARPLAB=path/to/warplab.

.PHONY: bench-convolution

bench-convolution: $(if $(WARPLAB),,$(BUILD)/warplab)
	$(or $(WARPLAB),$<) run tests/bench/convolution.lua
