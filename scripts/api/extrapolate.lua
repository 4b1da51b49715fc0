-- Figures for a problem of which even one block is too long to simulate, from two smaller ones.
-- Each source line is carried on along a power law of its own, as an inner loop grows faster than what is around it.
local extrapolate = {}

---A run, the same at half its size, and how many doublings lead from the first to the real size.
---@class warplab.Trend
---@field large warplab.Row
---@field half warplab.Row
---@field doublings integer

---@param size string
---@param doublings integer
---@return string size With each of its sides halved that often.
local function shrink(size, doublings)
    return (size:gsub("[%d.e]+", function(side)
        return ("%d"):format(math.max((tonumber(side) or 1) // 2 ^ doublings, 1))
    end))
end

local FASTEST_GROWTH = 8 -- For one doubling: three nested loops. More is the noise of a sample.

---@param trend warplab.Trend
---@param value number
---@param at_half? number
---@return number
local function grown(trend, value, at_half)
    local growth = at_half and at_half > 0 and value / at_half or 1
    return value * math.min(math.max(growth, 1), FASTEST_GROWTH) ^ trend.doublings
end

---Grows the counters of each line and their totals, and shares the time out anew.
---@param trend warplab.Trend
---@return number ms
local function grow_lines(trend)
    local large, at_half, totals, ms = trend.large, {}, {}, 0
    for _, line in ipairs(trend.half.lines) do
        at_half[line.file .. ":" .. line.line] = line
    end
    for _, line in ipairs(large.lines) do
        local before = at_half[line.file .. ":" .. line.line] or { share = 0 }
        for key, value in pairs(line) do
            if key ~= "line" and math.type(value) == "integer" then
                line[key] = math.floor(grown(trend, value, before[key]))
                totals[key] = (totals[key] or 0) + line[key]
            end
        end
        line.share = grown(trend, line.share * large.kernel_ms, before.share * trend.half.kernel_ms)
        ms = ms + line.share
    end
    for _, line in ipairs(large.lines) do
        line.share = line.share / ms
    end
    for key, total in pairs(totals) do
        large[key] = total
    end
    return ms
end

---A small problem may leave the card mostly idle, so a unit's busy time can grow faster than the kernel's did.
---@param trend warplab.Trend
---@return number ms
local function busiest_unit(trend)
    local large, half, most = trend.large, trend.half, 0
    for unit, busy in pairs(large.utilisation) do
        most = math.max(most, grown(trend, busy * large.kernel_ms, half.utilisation[unit] * half.kernel_ms))
    end
    return most
end

---@param row warplab.Row
---@return boolean
local function is_usable(row)
    return (row.status == "ok" or row.status == "unchecked") and row.utilisation ~= nil
end

-- These describe only the smaller run.
local NOT_CARRIED = { utilisation = true, result = true, error = true, picture = true, gflops = true,
    dram_bytes = true, arithmetic_intensity = true, l1_hit_rate = true, l2_hit_rate = true }

---@param row warplab.Row
---@param trend warplab.Trend
local function follow(row, trend)
    local large, busy_ms, lines_ms = trend.large, busiest_unit(trend), grow_lines(trend)
    local ms = math.max(busy_ms, lines_ms)

    for key, value in pairs(large) do
        row[key] = row[key] or not NOT_CARRIED[key] and value or nil
    end
    row.cycles = math.floor(large.cycles * ms / large.kernel_ms)
    row.kernel_ms, row.total_ms = ms, row.total_ms - row.kernel_ms + ms
    row.too_long, row.timeline, row.advice = nil, nil, {}
    for _, advice in ipairs(large.advice) do -- Those with no line are on the size of the smaller job.
        row.advice[#row.advice + 1] = advice.line and advice or nil
    end
    if busy_ms > lines_ms and large.bound == "latency" then
        row.bound, row.bottleneck = nil, nil
    end
end

---Fills in `row`, which the simulator gave up on.
---@param row warplab.Row
---@param size string
---@param run fun(size: string): warplab.Row
---@return boolean found Whether two smaller sizes would run.
function extrapolate.fill(row, size, run)
    local doublings, large = 1, row
    while large.too_long and doublings < 40 do
        doublings = doublings + (doublings + 1) // 2
        large = run(shrink(size, doublings))
    end
    local smaller, larger = shrink(size, doublings + 1), shrink(size, doublings)
    local half = is_usable(large) and smaller ~= larger and run(smaller)
    if not half or not is_usable(half) then
        return false
    end
    follow(row, { large = large, half = half, doublings = doublings })
    row.message = ("one block is too long to simulate, so this is extrapolated from sizes %s and %s")
        :format(smaller, larger)
    return true
end

return extrapolate
