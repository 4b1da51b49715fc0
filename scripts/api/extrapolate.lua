-- Figures for a problem of which even one block is too long to simulate, from two smaller ones.
local extrapolate = {}

-- Rates and shares hardly change with size, and copies are modelled at the real size.
local GROWING = {
    "_instructions$", "branches$", "_requests$", "_sectors$", "_conflicts$", "_replays$", "_passes$", "^atomics$",
    "_lanes$", "^barriers$", "^flops$", "^cycles$", "^dram_bytes$", "^kernel_ms$",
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
---@param at_half number
---@param doublings integer
---@return number
local function grown(value, at_half, doublings)
    return at_half > 0 and value * math.max(value / at_half, 1) ^ doublings or value
end

---A small problem may leave the card half idle, so a unit's busy time can grow faster than the kernel's did.
---@param large warplab.Row
---@param half warplab.Row
---@param doublings integer
---@return number ms
local function busiest_unit(large, half, doublings)
    local most = 0
    for unit, busy in pairs(large.utilisation) do
        most = math.max(most, grown(busy * large.kernel_ms, half.utilisation[unit] * half.kernel_ms, doublings))
    end
    return most
end

---@param large table
---@param half table The run at half the size of `large`.
---@param doublings integer From `large` to the real size.
local function grow(large, half, doublings)
    for key, value in pairs(large) do
        for _, pattern in ipairs(GROWING) do
            if key:find(pattern) then
                local figure = grown(value, half[key] or 0, doublings)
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
    local sizes = { shrink(size, 2 ^ (doublings + 1)), shrink(size, 2 ^ doublings) }
    local half = is_usable(large) and sizes[1] ~= sizes[2] and run(sizes[1])
    if not half or not is_usable(half) then
        return false
    end

    local least_ms = busiest_unit(large, half, doublings)
    grow(large, half, doublings)
    if least_ms > large.kernel_ms then
        large.cycles, large.kernel_ms = large.cycles * least_ms // large.kernel_ms, least_ms
        large.bound, large.bottleneck = nil, nil -- They were those of the idle card.
    end
    large.utilisation = nil
    for i, line in ipairs(large.lines or {}) do
        grow(line, half.lines[i] and half.lines[i].line == line.line and half.lines[i] or {}, doublings)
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
