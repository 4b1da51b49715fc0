local exercise = require("labs.exercise")

local exercises = {}

local FRAMES, DARKEST = 6, 15
local MOST_ACTIONS = 12
local ELEMENTS = { ["unsigned char"] = "u8", int = "i32", float = "f32", double = "f64" }

---@param name string
---@return warplab.Element
local function element(name)
    return ELEMENTS[name] or warplab.mistake('a type is "unsigned char", "int", "float" or "double", not "%s"', name)
end

---@param n integer
---@param request warplab.Request
---@return table
local function exposures(n, request)
    local pixel = element(request.set.pixel)
    local glow = warplab.random("u8", n, { seed = 2 * request.seed, high = DARKEST })
    local light = warplab.random("u8", FRAMES * n, { seed = 2 * request.seed + 1, high = 255 - DARKEST })
    local dark, frames, expected = warplab.zeros(pixel, n), warplab.zeros(pixel, FRAMES * n), warplab.zeros("f64", n)

    for i = 0, n - 1 do
        local sum = 0
        for at = i, FRAMES * n - 1, n do
            frames[at], sum = glow[i] + light[at], sum + light[at]
        end
        dark[i], expected[i] = glow[i], sum
    end
    return { n = n, dark = dark, frames = frames, expected = expected, set = request.set }
end

---What each phrase of the student's host code does, given the first element of the current frame.
---@param plan warplab.Plan
---@param problem table
---@param block warplab.Block
---@return table<string, fun(first: integer)>
local function actions_of(plan, problem, block)
    local n, manual = problem.n, { manual = true }
    local frames, dark = plan:input("frame", problem.frames, manual), plan:input("dark", problem.dark, manual)
    local difference = plan:output("difference", "i32", n, manual)
    local sum = plan:output("sum", element(problem.set.total), n, manual)
    local launch = { grid = warplab.cover(n, block.x), block = block }

    return {
        ["in frame"] = function(first) plan:upload(frames, { first = first, count = n }) end,
        ["in dark"] = function() plan:upload(dark) end,
        ["clear sum"] = function() plan:fill(sum, 0) end,
        ["subtract"] = function(first) plan:launch("subtract", launch, difference, frames:at(first), dark, n) end,
        ["add"] = function() plan:launch("add", launch, sum, difference, n) end,
        ["out difference"] = function() plan:download(difference) end,
        ["out sum"] = function() plan:download(sum) end,
    }
end

exercises.stack = exercise({
    name = "stack",
    size = "65536",
    block = "256",
    settings = { pixel = "float", total = "float", before = "in dark, clear sum", each = "in frame, subtract, add",
        after = "out sum" },
    output = "sum",
    problem = exposures,
    plan = function(plan, problem, block)
        local actions, done = actions_of(plan, problem, block), {}
        local function perform(list, frame)
            plan:need(select(2, tostring(list):gsub(",", "")) < MOST_ACTIONS, "that list is far longer than it need be")
            for phrase in tostring(list):lower():gsub("%s+", " "):gmatch("[^, ][^,]*") do
                local name = phrase:gsub(" $", "")
                plan:need(actions[name], ('there is no action "%s"; choose from in frame, in dark, clear sum, '
                    .. "subtract, add, out difference and out sum, with commas between them"):format(name))
                actions[name](frame * problem.n)
                done[name] = true
            end
        end
        plan:define({ PIXEL = problem.set.pixel, TOTAL = problem.set.total })
        perform(problem.set.before, 0)
        for frame = 0, FRAMES - 1 do
            perform(problem.set.each, frame)
        end
        perform(problem.set.after, FRAMES - 1)
        plan:need(done["out sum"], "the sum is never copied out, so the host has no result")
    end,
})

return exercises
