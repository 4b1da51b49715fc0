-- Figures for a problem of which even one block is too long to simulate, from two smaller ones.
local extrapolate = {}

-- Rates and shares hardly change with size, and copies are modelled at the real size.
local GROWING = {
    "_instructions$", "branches$", "_requests$", "_sectors$", "_conflicts$", "_replays$", "_passes$", "^atomics$",
    "_lanes$", "^barriers$", "^flops$", "^dram_bytes$",
}

---@param size string
---@param divisor number
---@return string size With each of its sides divided.
local function shrink(size, divisor)
    return (size:gsub("[%d.e]+", function(side)
        return ("%d"):format(math.max((tonumber(side) or 1) // divisor, 1))
    end))
end

---Carries a figure on along the power law through the two smaller runs.
---@param value number
---@param at_quarter number
---@param doublings integer
---@return number
local function grown(value, at_quarter, doublings)
    return at_quarter > 0 and value * math.max(value / at_quarter, 1) ^ (doublings / 2) or value
end

---A small problem may leave the card mostly idle, so a unit's busy time can grow faster than the kernel's did.
---@param large warplab.Row
---@param quarter warplab.Row
---@param doublings integer
---@return number ms
---@return boolean is_alike Whether the real size is about as busy as `large`, so that its bound holds.
local function kernel_time(large, quarter, doublings)
    local simple_ms, ms = grown(large.kernel_ms, quarter.kernel_ms, doublings), 0
    local busiest = 0
    for unit, busy in pairs(large.utilisation) do
        busiest = math.max(busiest, busy)
        ms = math.max(ms, grown(busy * large.kernel_ms, quarter.utilisation[unit] * quarter.kernel_ms, doublings))
    end
    ms = ms + (1 - busiest) * simple_ms
    return ms, ms < 1.3 * simple_ms
end

---@param large table
---@param quarter table The run at a quarter of the size of `large`.
---@param doublings integer From `large` to the real size.
local function grow(large, quarter, doublings)
    for key, value in pairs(large) do
        for _, pattern in ipairs(GROWING) do
            if key:find(pattern) then
                local figure = grown(value, quarter[key] or 0, doublings)
                large[key] = math.type(value) == "integer" and math.tointeger(figure // 1) or figure
            end
        end
    end
end

---@param row warplab.Row
---@return boolean
local function is_usable(row)
    return (row.status == "ok" or row.status == "unchecked") and not row.too_long
end

---Fills in `row`, which the simulator gave up on.
---@param row warplab.Row
---@param size string
---@param run fun(size: string): warplab.Row
---@return boolean found Whether two smaller sizes would run.
function extrapolate.fill(row, size, run)
    local doublings, large = 1, row
    while large.too_long and doublings < 40 do
        doublings = doublings + math.max(2, doublings // 2)
        large = run(shrink(size, 2 ^ doublings))
    end
    local sizes = { shrink(size, 2 ^ (doublings + 2)), shrink(size, 2 ^ doublings) }
    local quarter = is_usable(large) and sizes[1] ~= sizes[2] and run(sizes[1])
    if not quarter or not is_usable(quarter) then
        return false
    end

    local ms, is_alike = kernel_time(large, quarter, doublings)
    grow(large, quarter, doublings)
    large.cycles, large.kernel_ms = large.cycles * ms // large.kernel_ms, ms
    if not is_alike then
        large.bound, large.bottleneck, large.advice = nil, nil, nil
    end
    large.utilisation = nil
    for i = #(large.advice or {}), 1, -1 do -- Remarks with no share were on the size of the smaller job.
        large.advice[i] = large.advice[i].share and large.advice[i] or nil
    end
    for i, line in ipairs(large.lines or {}) do
        grow(line, quarter.lines[i] and quarter.lines[i].line == line.line and quarter.lines[i] or {}, doublings)
    end
    for key, value in pairs(large) do
        row[key] = row[key] or value
    end
    row.kernel_ms, row.total_ms = large.kernel_ms, row.total_ms - row.kernel_ms + large.kernel_ms
    row.too_long, row.timeline, row.gflops, row.result, row.error, row.picture = nil, nil, nil, nil, nil, nil
    row.message = ("one block is too long to simulate, so this is extrapolated from sizes %s and %s")
        :format(table.unpack(sizes))
    return true
end

return extrapolate
