-- One of the cases that beside_fastjet.sh lists.
local families = require("scripts.api.families")
local native = require("kernels.jets.native")
local runner = require("scripts.api.runner")

local case = {}

function case.name(item)
    local source = item.input and item.input:match("([^/]*)%.dat$")
        or ("%d particles, seed %d,"):format(item.size, item.seed)
    return ("%s x%d, %s, R = %s"):format(source, item.set.events, item.set.algorithm, item.set.r)
end

function case.problem(item)
    return families.problem(families.find("jets"), item, "sim")
end

function case.assert_as_fastjet(item, outputs, who)
    local verdict = native.check(case.problem(item), outputs, {
        momenta = warplab.read_raw("f64", item.answer .. ".momenta"),
        merged_into = warplab.read_raw("i32", item.answer .. ".merged_into"),
    })
    assert(verdict.ok, ("%s differs from FastJet on %s: %s"):format(who, case.name(item), verdict.message))
end

-- The stage's outcome, once its jets have been found to be FastJet's.
function case.run(item, stage, is_timed)
    local job = runner.prepare({ family = "jets", stage = stage, input = item.input, size = item.size,
        seed = item.seed, set = item.set })
    local row, outputs = assert(runner.plan(job)):run({ sample = false, untimed = not is_timed })
    assert(row.status == "ok", ("%s on %s is %s: %s"):format(stage, case.name(item), row.status, row.message))
    case.assert_as_fastjet(item, outputs, stage)
    return row
end

return case
