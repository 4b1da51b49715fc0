-- What the stages are measured against: NVIDIA's image library, and a plain copy.
local plans = require("kernels.convolution.plans")

---@param plan warplab.Plan
---@param problem convolution.Problem
---@return warplab.Buffer out, warplab.Buffer image
local function images(plan, problem)
    return plan:output("out", "f32", #problem.image.values), plan:input("in", problem.image.values)
end

---NPP flips its filter, so it is given one that is flipped already.
---@param plan warplab.Plan
---@param name string
---@param weights warplab.Array
---@return warplab.Buffer
local function flipped(plan, name, weights)
    local reversed = warplab.zeros("f32", #weights)
    for i = 0, #weights - 1 do
        reversed[i] = weights[#weights - 1 - i]
    end
    return plan:input(name, reversed)
end

---@type warplab.Stage[]
return {
    {
        name = "npp",
        peer = true,
        ---@param problem convolution.Problem
        plan = function(plan, problem)
            local out, image = images(plan, problem)
            plan:vendor("npp_filter", out, image, flipped(plan, "weights", problem.filter.values), problem.width,
                problem.height, problem.filter.width, problem.filter.height)
        end,
    },
    {
        name = "npp_separable",
        peer = true,
        unsuited = plans.unless_separable,
        ---@param problem convolution.Problem
        plan = function(plan, problem)
            local out, image = images(plan, problem)
            local filter, between = problem.filter, plan:scratch("between", "f32", #problem.image.values)
            local across, down = flipped(plan, "across", filter.across), flipped(plan, "down", filter.down)
            plan:vendor("npp_filter_rows", between, image, across, problem.width, problem.height, filter.width)
            plan:vendor("npp_filter_columns", out, between, down, problem.width, problem.height, filter.height)
        end,
    },
    {
        -- No filter can be faster than reading and writing each pixel once.
        name = "device_copy",
        peer = true,
        ---@param problem convolution.Problem
        unsuited = function(problem)
            local is_identity = #problem.filter.values == 1 and problem.filter.values[0] == 1
            return not is_identity and "a copy is the filter box:1 and no other" or nil
        end,
        ---@param problem convolution.Problem
        plan = function(plan, problem)
            local out, image = images(plan, problem)
            plan:vendor("device_copy", out, image, #problem.image.values)
        end,
    },
}
