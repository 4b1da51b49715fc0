-- The block size that occupancy advises, beside the one that a sweep found fastest.
local sizes = require("scripts.api.sizes")

local advisor = {}

---@class warplab.BlockAdvice
---@field stage string
---@field size string
---@field advised_block integer Threads, as advised for the stage's first row.
---@field advised_ms? number The fastest row with that many threads, if the sweep had one.
---@field best_block string
---@field best_ms number
---@field time_source string

---For each stage and size among the rows of a sweep over blocks, the advised block and the best one.
---@param rows warplab.Row[]
---@return warplab.BlockAdvice[]
function advisor.block_advice(rows)
    local list, by_key = {}, {}
    for _, row in ipairs(rows) do
        if row.kernel_ms and row.advised_block and row.block then
            local key = table.concat({ row.family, row.stage, row.size, row.device, row.transfer }, "\n")
            if not by_key[key] then
                by_key[key] = { stage = row.stage, size = row.size, advised_block = row.advised_block,
                    best_ms = math.huge }
                list[#list + 1] = by_key[key]
            end
            local advice, block = by_key[key], sizes.block(row.block)
            if row.kernel_ms < advice.best_ms then
                advice.best_block, advice.best_ms, advice.time_source = row.block, row.kernel_ms, row.time_source
            end
            if block.x * block.y * block.z == advice.advised_block then
                advice.advised_ms = math.min(advice.advised_ms or math.huge, row.kernel_ms)
            end
        end
    end
    return list
end

---@param advice warplab.BlockAdvice
---@return string
function advisor.sentence(advice)
    return ("%s at %s: advised %d threads (%s); best %s (%.4g ms, %s)"):format(advice.stage, advice.size,
        advice.advised_block, advice.advised_ms and ("%.4g ms"):format(advice.advised_ms) or "not tried",
        advice.best_block, advice.best_ms, advice.time_source)
end

return advisor
