-- Sizes, blocks and grids as people write them.
local mistakes = require("scripts.api.mistakes")

local sizes = {}

---A whole number written as 1000000, 1e6 or 2^20.
---@param text string|number
---@return integer?
function sizes.whole(text)
    local base, exponent = tostring(text):match("^(%d+)^(%d+)$")
    local number = base and tonumber(base) ^ tonumber(exponent) or tonumber(text)
    return number and math.tointeger(number)
end

---The sides of a shape such as "640x480". Each is from 1 to 2^31 - 1.
---@param text string|number
---@param counts integer[] How many sides there may be.
---@param form string What to say if it is anything else, such as "the size is N or WxH".
---@return integer[]
function sizes.sides(text, counts, form)
    local sides = {}
    for word in (tostring(text):lower() .. "x"):gmatch("(.-)x") do
        local side = sizes.whole(word)
        if not side or side < 1 or side >= 1 << 31 then
            mistakes.raise('%s, in whole numbers from 1 to 2^31 - 1, not "%s"', form, text)
        end
        sides[#sides + 1] = side
    end
    for _, count in ipairs(counts) do
        if #sides == count then
            return sides
        end
    end
    return mistakes.raise('%s, not "%s"', form, text) or {}
end

---@param text string|number
---@param what? string Default "a block".
---@return warplab.Block
function sizes.block(text, what)
    local sides = sizes.sides(text, { 1, 2, 3 }, (what or "a block") .. " is X, XxY or XxYxZ")
    return { x = sides[1], y = sides[2] or 1, z = sides[3] or 1 }
end

---@param block warplab.Block
---@return string
function sizes.block_text(block)
    return table.concat({ block.x, block.y, block.z }, "x", 1, block.z > 1 and 3 or block.y > 1 and 2 or 1)
end

---How many pieces of `piece` it takes to cover `count`: the usual size of a grid.
---@param count integer
---@param piece integer
---@return integer
function sizes.cover(count, piece)
    return (count + piece - 1) // piece
end

return sizes
