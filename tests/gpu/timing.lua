local harness = require("tests.support.harness")
local test, equal = harness.test, harness.equal

test("a measured row gives its median, spread and number of samples", function()
    local row = warplab.run({ family = "matmul", stage = "shared", size = 512 })
    harness.status(row, "ok")
    equal(row.time_source, "measured")
    assert(row.samples >= 10 and row.kernel_spread >= 0)
    assert(row.kernel_ms > 0 and row.h2d_ms > 0 and row.d2h_ms > 0)
end)

test("a kernel that outstays the limit costs its worker, and the next run goes on", function()
    local plan = warplab.plan(warplab.beside("../kernels/launch.cu"))
    plan:launch("dawdle", { grid = 1, block = 1 }, plan:output("out", "i32", 1), 5000000000)
    harness.status(plan:run({ timeout_s = 0.5 }), "timeout")
    harness.status(warplab.run({ family = "matmul", size = 64 }), "ok")
end)

test("cuBLAS passes the same check as the stages", function()
    harness.all_ok(warplab.sweep({ family = "matmul", stages = { "cublas" }, sizes = { "1", "33x65x17", "700" } }))
end)

test("a product taller or wider than a grid can be is made in parts", function()
    harness.all_ok(warplab.sweep({ family = "matmul", sizes = { "600000x2x3", "2x600000x3" } }))
end)
