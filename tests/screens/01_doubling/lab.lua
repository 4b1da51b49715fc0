-- A lab that is quick to mark and never changes, so that tests can compare whole screens.
local family = warplab.family({
    name = "doubling",
    size = "64",
    problem = function(request)
        return { size = request.size, x = warplab.iota("f32", tonumber(request.size)) }
    end,
    stages = {
        {
            name = "twice",
            file = "twice.cu",
            block = 32,
            plan = function(plan, problem, block)
                plan:launch("twice", { grid = warplab.cover(#problem.x, block.x), block = block },
                    plan:output("y", "f32", #problem.x), plan:input("x", problem.x), #problem.x)
            end,
        },
    },
    check = function(problem, outputs)
        for i = 0, #problem.x - 1 do
            if outputs.y[i] ~= 2 * i then
                return { ok = false, message = ("y[%d] is not %d"):format(i, 2 * i) }
            end
        end
        return { ok = true }
    end,
})

local lab = warplab.lab({ title = "Doubling", summary = "Twice as much.", family = family })

lab:step({
    name = "double",
    title = "Double it",
    task = "Make `y` twice x.",
    stage = "twice",
    starter = { body = "y[i] = x[i]; // TODO" },
    cases = { { name = "ragged", size = 40 } },
    criteria = { { name = "right", title = "Right", points = 3 } },
    questions = {
        { name = "guess", prediction = true, text = "Which is slower?", choices = { "Copies", "The kernel" } },
        { name = "warps", text = "How many warps run?", unit = "warps" },
    },
    hints = { "Multiply.", "By two." },
})

lab:step({ name = "rest", title = "Rest", questions = { { name = "words", text = "How was it?" } } })

return lab
