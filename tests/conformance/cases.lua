-- Every case whose name holds some text. A case has:
--   name
--   run(case, options)   gives the row and a list of results, as records.lua takes them
--   launches             one entry for each launch
--   is_recorded          it runs on the GPU too
--   is_counted           Nsight Compute's counts are recorded; `differing` holds those that rightly differ
local annotated = require("tests.conformance.annotated")

local SUITES = {
    { cases = require("tests.conformance.probes.opcodes"), is_recorded = true },
    { cases = require("tests.conformance.probes.accesses"), is_recorded = true, is_counted = true },
    { cases = annotated("features"), is_recorded = true },
    { cases = annotated("textbook"), is_recorded = true, is_counted = true },
    { cases = annotated("verdicts") },
}

return function(text)
    local chosen = {}
    for _, suite in ipairs(SUITES) do
        for _, case in ipairs(suite.cases) do
            case.is_recorded, case.is_counted = suite.is_recorded, suite.is_counted
            if case.name:find(text, 1, true) then
                table.insert(chosen, case)
            end
        end
    end
    return chosen
end
