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
