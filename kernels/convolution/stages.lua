-- The launch plan of each stage of convolution.

local ANY_BLOCKS = { "8x8", "16x8", "32x4", "32x8", "8x16", "16x16", "32x16", "64x4", "8x32", "32x32", "128x2" }
local STATIC_SHARED_FLOATS = 48 * 1024 // 4

---Launches a block for each `tile` of pixels: kernel(out, in, [weights,] width, height, top).
---@param plan warplab.Plan
---@param problem convolution.Problem
---@param kernel string
---@param block warplab.Block
---@param tile {x: integer, y: integer}
---@param buffers? {image: warplab.Buffer?, weights: warplab.Buffer?}
local function launch(plan, problem, kernel, block, tile, buffers)
    local width, filter, weights = problem.width, problem.filter, buffers and buffers.weights
    local out = plan:output("out", "f32", #problem.image.values)
    local image = buffers and buffers.image or plan:input("in", problem.image.values)

    plan:need(block.z == 1, "an image needs a block of one or two dimensions, such as 32x8")
    plan:define({ FILTER_WIDTH = filter.width, FILTER_HEIGHT = filter.height })
    plan:bands({
        rows = problem.height,
        multiple = tile.y, -- No block then reaches into the next band.
        inputs = { { image, row = width, halo = filter.height // 2 } },
        outputs = { { out, row = width } },
    }, function(top, rows)
        local shape = { grid = { warplab.cover(width, tile.x), warplab.cover(rows, tile.y) }, block = block }
        if weights then
            plan:launch(kernel, shape, out, image, weights, width, problem.height, top)
        else
            plan:launch(kernel, shape, out, image, width, problem.height, top)
        end
    end)
end

---The plan of a kernel that keeps `tile` pixels in shared memory, with their halo and `spare` floats a row.
---@param plan warplab.Plan
---@param problem convolution.Problem
---@param kernel string
---@param block warplab.Block
---@param tile {x: integer, y: integer}
---@param spare integer
local function launch_tiles(plan, problem, kernel, block, tile, spare)
    local floats = (tile.x + problem.filter.width - 1 + spare) * (tile.y + problem.filter.height - 1)

    plan:need(floats <= STATIC_SHARED_FLOATS, ("this block's tile and halo need %d KiB of shared memory, and 48 "
        .. "is the most; try a smaller or squarer block"):format(warplab.cover(floats, 256)))
    plan:define({ BLOCK_X = block.x, BLOCK_Y = block.y })
    launch(plan, problem, kernel, block, tile)
end

---@param problem convolution.Problem
---@return string?
local function unless_separable(problem)
    return not problem.filter.across
        and ("the filter %s does not separate: it is not a column times a row"):format(problem.filter.name)
        or nil
end

---@type warplab.Stage[]
return {
    {
        name = "naive",
        file = "1_naive.cu",
        block = "32x8",
        blocks = ANY_BLOCKS,
        ---@param problem convolution.Problem
        plan = function(plan, problem, block)
            local weights = plan:input("weights", problem.filter.values)
            launch(plan, problem, "convolve_naive", block, block, { weights = weights })
        end,
    },
    {
        name = "constant",
        file = "2_constant.cu",
        block = "32x8",
        blocks = ANY_BLOCKS,
        ---@param problem convolution.Problem
        plan = function(plan, problem, block)
            plan:constant("weights", problem.filter.values)
            launch(plan, problem, "convolve_constant", block, block)
        end,
    },
    {
        name = "texture",
        file = "3_texture.cu",
        block = "32x8",
        blocks = ANY_BLOCKS,
        ---@param problem convolution.Problem
        plan = function(plan, problem, block)
            local image = plan:texture("in", problem.image.values, problem.width)
            plan:constant("weights", problem.filter.values)
            launch(plan, problem, "convolve_texture", block, block, { image = image })
        end,
    },
    {
        name = "shared",
        file = "4_shared.cu",
        block = "32x8",
        blocks = ANY_BLOCKS,
        ---@param problem convolution.Problem
        plan = function(plan, problem, block)
            plan:constant("weights", problem.filter.values)
            launch_tiles(plan, problem, "convolve_shared", block, block, 0)
        end,
    },
    {
        name = "separable",
        file = "5_separable.cu",
        block = "32x8",
        blocks = ANY_BLOCKS,
        unsuited = unless_separable,
        ---@param problem convolution.Problem
        plan = function(plan, problem, block)
            plan:constant("across", problem.filter.across)
            plan:constant("down", problem.filter.down)
            launch_tiles(plan, problem, "convolve_separable", block, block, block.x)
        end,
    },
    {
        name = "registers",
        file = "6_registers.cu",
        block = "32x8",
        blocks = ANY_BLOCKS,
        ---@param problem convolution.Problem
        plan = function(plan, problem, block)
            local patch = 8
            plan:define({ PATCH = patch })
            plan:constant("weights", problem.filter.values)
            launch_tiles(plan, problem, "convolve_registers", block, { x = block.x, y = block.y * patch }, 0)
        end,
    },
}
