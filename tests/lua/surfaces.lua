local harness = require("tests.support.harness")

local function run(edge)
    return (warplab.run({ family = warplab.beside("../kernels/surfaces"), set = { edge = edge } }))
end

harness.test("a surface is read and written in place, with zeros or the edge beyond it", function()
    harness.all_ok({ run("Zero"), run("Clamp") })
end)

harness.test("by default, going outside a surface is a fault at its line", function()
    local row = run("Trap")
    harness.status(row, "out_of_bounds")
    harness.contains(row.message, "surfaces.cu:7")
end)
