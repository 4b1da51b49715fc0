.PHONY: bench-matmul
bench-matmul: $(if $(WARPLAB),,$(BUILD)/warplab)
	$(or $(WARPLAB),$<) run tests/bench/matmul.lua --backend gpu
