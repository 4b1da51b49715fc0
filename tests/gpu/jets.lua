local harness = require("tests.support.harness")

-- A wrong first try is rare, so it takes thousands of events to meet the subtler kinds.
harness.test("the last two jets stages are right on large batches and large events", function()
    for _, algorithm in ipairs({ "antikt", "kt", "ca" }) do
        for _, batch in ipairs({ { 550, 2000, 0.4 }, { 200, 2000, 1 }, { 3000, 30, 0.4 } }) do
            harness.all_ok(warplab.sweep({ family = "jets", stages = { "grid", "rounds" }, size = batch[1], cpu = false,
                set = { events = batch[2], r = batch[3], algorithm = algorithm }, define = { FIRST_WIDTH = "1" } }))
        end
    end
    harness.status(warplab.run({ family = "jets", stage = "rounds", size = 20000, cpu = false }), "ok")
end)
