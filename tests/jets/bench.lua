local case = require("tests.jets.case")

return function(cases)
    local lines = { ("%-56s %10s %6s %10s %7s"):format("events", "FastJet ms", "cores", "rounds ms", "ratio") }
    for _, item in ipairs(cases) do
        local row = case.run(item, "rounds", true)
        lines[#lines + 1] = ("%-56s %10.3f %6d %10.3f %7.1f  %s"):format(case.name(item), item.ms, item.cores,
            row.total_ms, item.ms / row.total_ms, row.time_source)
    end

    local grid = warplab.run({ family = "jets", stage = "grid", size = 550, set = { events = 4000 }, cpu = true })
    lines[#lines + 1] = ("On 4000 events of 550, stage grid takes %.2f ms, and our serial CPU version %.0f times that.")
        :format(grid.total_ms, grid.cpu_serial_ms / grid.total_ms)
    print("\nGPU times include the copies. Every case gave FastJet's jets.\n" .. table.concat(lines, "\n"))
end
