# make record-model   on an H100: measures tests/model/configurations.lua into tests/model/h100.csv
# make bench-model    anywhere: the time model's error against those measurements

.PHONY: record-model bench-model
record-model: $(if $(WARPLAB),,$(BUILD)/warplab)
	$(or $(WARPLAB),$<) run tests/model/record.lua --backend gpu >$(BUILD)/record-model.log || [ $$? -eq 1 ]
	sed -n 's/^> //p' $(BUILD)/record-model.log >tests/model/h100.csv

bench-model: $(BUILD)/warplab
	$< run tests/model/errors.lua >$(BUILD)/bench-model.log
	@sed -n 's/^> //p' $(BUILD)/bench-model.log
