-- For `make record-model`: times every configuration on the GPU, and prints h100.csv with "> " before each line.
local configurations = require("tests.model.configurations")
local records = require("tests.model.records")

print("> " .. records.HEADER)
for _, set in ipairs({ "held out", "fit" }) do
    for _, sweep in ipairs(configurations[set]) do
        for _, line in ipairs(records.measure(set, sweep)) do
            print("> " .. line)
        end
    end
end
