-- Repeats the steps of "Enhancing CMS DAQ Systems Performance using Performance Profiling of Parallel Programs
-- on GPGPUs" (thesis, 2020): the change in instructions and cycles from each stage to the next.
local SIZE, BLOCK = 211, 256

-- The thesis gives "up to" for the structure of arrays.
local STEPS = {
    { stage = "baseline" },
    { stage = "shared", instructions = -4, cycles = -12 },
    { stage = "coalesced", instructions = -71, cycles = -44 },
    { stage = "soa", instructions = 6, cycles = 4 },
    { stage = "convergent", instructions = -57, cycles = -68 },
    { stage = "grid", instructions = -98, cycles = -95 },
}

---@param config table
---@return warplab.Row
local function run(config)
    config.family = "jets"
    local row = warplab.run(config)
    if row.status ~= "ok" and row.status ~= "unchecked" then
        warplab.mistake("stage %s is %s: %s", row.stage, row.status, row.message)
    end
    return row
end

---@param rows warplab.Row[]
---@param i integer
---@param column string
---@return number percent
local function change(rows, i, column)
    return 100 * (rows[i][column] / rows[i - 1][column] - 1)
end

local rows = {}
warplab.plot({ kind = "stages", where = { size = tostring(SIZE) } })
for i, step in ipairs(STEPS) do
    rows[i] = run({ stage = step.stage, size = SIZE, block = BLOCK, counters = true, sample = false })
end

-- One event is one block, which leaves all but one SM idle. Only a batch can beat the CPU by much.
local batch = run({ stage = "grid", size = 550, set = { events = 2000 }, cpu = true })

print(("\nChange from the step before, on one event of %d particles. Counters: %s. Times: %s."):format(
    SIZE, rows[1].counter_source, rows[1].time_source))
print(("%-12s %22s %22s %14s"):format("", "instructions", "cycles", "load sectors"))
print(("%-12s %10s %11s %10s %11s %14s"):format("step", "ours", "published", "ours", "published", "ours"))
for i = 2, #STEPS do
    print(("%-12s %+9.1f%% %+10d%% %+9.1f%% %+10d%% %+13.1f%%"):format(STEPS[i].stage,
        change(rows, i, "warp_instructions"), STEPS[i].instructions, change(rows, i, "cycles"), STEPS[i].cycles,
        change(rows, i, "global_load_sectors")))
end
print(("\nOn 2000 events of 550 particles, copies included, stage grid is %.0fx one CPU core (GPU time %s).")
    :format(batch.cpu_serial_ms / batch.total_ms, batch.time_source))
print("The thesis reports over 13x. docs/jets.md says why the figures differ.")
