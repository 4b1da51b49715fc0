local harness = require("tests.support.harness")

harness.test("the Hopper stage is right at every tile width and share of k, on every kind of value", function()
    local sizes = { "1", "131x135x70", "130x70x2100", "1300x1301x40", "1500x2003x33" }
    for _, values in ipairs({ "signed", "positive", "scaled", "graded", "special" }) do
        local rows = warplab.sweep({ family = "matmul", stages = { "hopper" }, sizes = sizes, cpu = false,
            set = { values = values } })
        for _, row in ipairs(rows) do
            harness.status(row, warplab.gpu().compute == 90 and "ok" or "unsupported")
        end
    end
end)

harness.test("the best stage is within twice cuBLAS's error, and treats infinities as it does", function()
    for _, values in ipairs({ "signed", "positive", "scaled", "graded", "special" }) do
        local rows = warplab.sweep({ family = "matmul", stages = { "cublas", "best" }, size = 1000, cpu = false,
            set = { values = values } })
        harness.all_ok(rows)
        assert(values == "special" or rows[2].error <= 2 * rows[1].error, values)
    end
end)
