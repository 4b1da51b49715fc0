local harness = require("tests.support.harness")
local test, equal = harness.test, harness.equal

local function run(mistake, size)
    return (warplab.run({ family = "matmul", stage = "coalesced", size = size or 20,
        source = warplab.beside("../kernels/broken_matmul.cu"), define = { MISTAKE = mistake } }))
end

test("an entry that nothing wrote is wrong, and no time is shown", function()
    local row = run(1)
    harness.status(row, "wrong")
    harness.contains(row.message, "c[3][5] is NaN or was never written")
    equal(row.kernel_ms, nil)
    equal(row.time_source, nil)
end)

test("a write one past the end is found at its line", function()
    local row = run(2)
    harness.status(row, "out_of_bounds")
    harness.contains(row.message, "broken_matmul.cu:14")
end)

test("a wild write is found at its line, and the next run is not harmed", function()
    local row = run(3)
    harness.status(row, "out_of_bounds")
    harness.contains(row.message, "broken_matmul.cu:16")
    harness.status(run(0), "ok")
end)

test("a kernel may not change its input", function()
    harness.contains(run(4, 1).message, "broken_matmul.cu:18")
end)

test("a compile error is shown at its line", function()
    local row = run(5)
    harness.status(row, "compile_error")
    harness.contains(row.message, 'broken_matmul.cu:20: identifier "undeclared" is undefined')
end)

test("launch lets a long block run on when it is given a budget", function()
    local commands = require("scripts.api.commands")
    local function result_with(budget)
        commands.launch({ words = { warplab.beside("../kernels/launch.cu"), "count_slowly", "i32:1:zero", "30000000" },
            grid = "1", block = "1", saved = { 0 }, budget = budget })
        local _, out = commands.launched_argument(0)
        return out and out[0]
    end
    if warplab.backend() == "sim" then
        equal(result_with(nil), nil)
        equal(result_with("1e9"), 30000000)
    else
        equal(result_with("1"), 30000000) -- A GPU has no budget.
    end
end)
