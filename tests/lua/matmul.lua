local harness = require("tests.support.harness")
local native = require("kernels.matmul.native")
local test, equal = harness.test, harness.equal

test("every matmul stage is right on degenerate and ragged sizes", function()
    local sizes = { "1", "1x1x300", "1x130x1", "130x1x1", "2x3x5", "33x65x17", "64", "132x136x20", "129x127x9" }
    harness.all_ok(warplab.sweep({ family = "matmul", sizes = sizes, cpu = true }))
end)

test("every matmul stage is right with every block that it lists", function()
    harness.all_ok(warplab.sweep({ family = "matmul", size = "70x68x36", blocks = "all" }))
end)

test("a block that the stage or the card cannot take is a row that says why", function()
    local rows = warplab.sweep({ family = "matmul", stages = { "naive", "shared" }, size = 8,
        blocks = { "64x32", "8x8" } })
    harness.status(rows[1], "invalid_launch")
    harness.contains(rows[1].message, "1024 threads")
    harness.status(rows[2], "ok")
    harness.status(rows[3], "invalid_launch")
    harness.contains(rows[3].message, "square block")
    harness.status(rows[4], "ok")
end)

test("the check of a large product finds one wrong entry, however it is wrong", function()
    local n = 600
    local a = warplab.random("f32", n * n, { seed = 1, low = -1, high = 1 })
    local b = warplab.random("f32", n * n, { seed = 2, low = -1, high = 1 })
    local c = native.multiply(n, n, n, a, b, true)
    equal(native.check(n, n, n, a, b, c, 1).ok, true)

    for seed, change in ipairs({ 0.01, -0.01, 0 / 0, math.huge, 1e30 }) do
        local row, column = 97 * seed, 599 - 83 * seed
        local right = c[row * n + column]
        c[row * n + column] = right + change
        harness.contains(native.check(n, n, n, a, b, c, seed).message, ("c[%d][%d] is "):format(row, column))
        c[row * n + column] = right
    end
end)

test("zeros do not pass for a product of tiny numbers", function()
    local a = warplab.random("f32", 64, { low = 1e-12, high = 2e-12 })
    equal(native.check(8, 8, 8, a, a, warplab.zeros("f32", 64), 1).ok, false)
end)

test("the split stages are right on positive, widely scaled and infinite values", function()
    for _, values in ipairs({ "positive", "scaled", "graded", "special" }) do
        local stages = { "pipelined", "tensor", "best" }
        local rows = warplab.sweep({ family = "matmul", stages = stages, sizes = { "131x135x70", "4x3x5" },
            set = { values = values } })
        harness.all_ok(rows)
    end
end)

test("a split product is no less accurate than a plain one", function()
    local rows = warplab.sweep({ family = "matmul", stages = { "pipelined", "tensor" }, size = "32x32x1024" })
    harness.all_ok(rows)
    assert(rows[2].error < rows[1].error)
end)

test("where infinity is the right answer, nothing else passes", function()
    local a, b = warplab.array("f32", { math.huge }), warplab.array("f32", { 2 })
    for found, is_right in pairs({ [math.huge] = true, [-math.huge] = false, [1e38] = false }) do
        equal(native.check(1, 1, 1, a, b, warplab.array("f32", { found }), 1).ok, is_right)
    end
end)
