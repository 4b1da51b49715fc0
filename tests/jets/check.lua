local case = require("tests.jets.case")
local harness = require("tests.support.harness")
local native = require("kernels.jets.native")

-- The most particles in a case that each stage is given, on the simulator and on a GPU.
local REACH = {
    { "baseline", 60, 1000 }, { "shared", 60, 1000 }, { "coalesced", 60, 1000 }, { "soa", 60, 1000 },
    { "convergent", 70, 1000 }, { "grid", 200, math.huge }, { "rounds", 400, math.huge },
}

return function(cases)
    harness.test("the CPU version gives FastJet's jets", function()
        assert(#cases > 100, "FastJet's example events are missing")
        for _, item in ipairs(cases) do
            case.assert_as_fastjet(item, native.cluster(case.problem(item), true), "the CPU version")
        end
    end)
    for _, reach in ipairs(REACH) do
        harness.test(("stage %s gives FastJet's jets"):format(reach[1]), function()
            for _, item in ipairs(cases) do
                local problem = case.problem(item)
                if warplab.backend() == "sim" and problem.particles <= reach[2]
                    or warplab.backend() == "gpu" and problem.largest <= reach[3] then
                    case.run(item, reach[1])
                end
            end
        end)
    end
end
