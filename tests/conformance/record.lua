-- The two runs that record.sh makes on a GPU.
local cases = require("tests.conformance.cases")
local records = require("tests.conformance.records")

local record = {}

local function run(case)
    local row, results = case:run({ untimed = true })
    assert(row.status == "ok", ("%s is %s: %s"):format(case.name, row.status, row.message))
    return results
end

function record.outputs(text, in_full)
    for _, case in ipairs(cases(text)) do
        for _, result in ipairs(case.is_recorded and run(case) or {}) do
            print(case.name .. " " .. result.name, records.describe(result, in_full))
        end
    end
end

-- Prints the case of each launch, for the profiler's rows.
function record.launches(text)
    for _, case in ipairs(cases(text)) do
        if case.is_counted then
            run(case)
            for _ in ipairs(case.launches) do
                print(case.name)
            end
        end
    end
end

return record
