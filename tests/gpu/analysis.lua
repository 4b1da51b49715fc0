local harness = require("tests.support.harness")
local test, equal = harness.test, harness.equal

test("occupancy agrees with the driver's calculator under each of the four limits", function()
    local limits = {}
    for _, values in ipairs({ 2, 35, 60, 150 }) do
        for _, block in ipairs({ 32, 96, 200, 256, 640, 1024 }) do
            for _, shared in ipairs({ 0, 6273, 20000, 45 * 1024 + 129 }) do
                local plan = warplab.plan(warplab.beside("../kernels/occupancy.cu"))
                plan:launch(("hold<%d>"):format(values), { grid = 1, block = block, shared = shared },
                    plan:scratch("data", "f32", values * block), 1)
                local row = plan:run()
                if row.status ~= "invalid_launch" then
                    harness.status(row, "ok")
                    equal(row.blocks_per_sm, row.driver_blocks_per_sm,
                        ("%d threads, %d registers, %d bytes"):format(block, row.registers, shared))
                    limits[row.occupancy_limit] = true
                end
            end
        end
    end
    assert(limits.threads and limits.blocks and limits.registers and limits.shared, "a limit was never reached")
end)

test("counters are the hardware's and agree with the simulator's, or else say why not", function()
    local config = { family = "matmul", stage = "naive", size = 64, transfer = "pinned+streams=2+chunks=2" }
    local simulated = warplab.run({ family = "matmul", stage = "naive", size = 64, backend = "sim" })
    config.counters = true
    local row = warplab.run(config)

    harness.status(row, "ok")
    equal(row.time_source, "measured")
    equal(row.counter_source, row.counter_note and "simulator" or "hardware")
    print("counters came from the " .. row.counter_source, row.counter_note)
    for _, column in ipairs({ "global_load_requests", "global_load_sectors", "global_store_sectors" }) do
        equal(row[column], simulated[column], column)
    end
    assert(row.warp_instructions > simulated.warp_instructions / 2, "too few instructions")
    assert(row.warp_instructions < simulated.warp_instructions * 2, "too many instructions")
    assert(row.cycles > 0)
end)

test("an explained row keeps its measured time and gains the simulator's advice", function()
    local row = warplab.run({ family = "matmul", stage = "naive", size = 512, explain = true })
    harness.status(row, "ok")
    equal(row.time_source, "measured")
    equal(row.counter_source, "simulator")
    equal(row.advice[1].kind, "uncoalesced")
end)
