-- Reads the cases that the comments in a .cu file describe. README.md gives their form.
local files = require("tests.conformance.files")

local function numbers_in(text)
    local numbers = {}
    for digits in text:gmatch("%d+") do
        numbers[#numbers + 1] = tonumber(digits)
    end
    return numbers
end

local function contents(fill, type, count, seed)
    if fill == "zero" then
        return warplab.zeros(type, count)
    elseif fill == "iota" then
        return warplab.iota(type, count)
    end
    local high = tonumber(fill:match("^below(%d+)$"))
    assert(high or fill == "random", "unknown fill " .. fill)
    return warplab.random(type, count, { seed = seed, low = not high and type:find("^f") and -1 or 0, high = high })
end

-- buffer = [role] [fill] TYPE NAME "[" COUNT "]" ["~" TOLERANCE]
-- Returns the argument that stands for it, which a constant does not have.
local function declare(plan, buffers, text)
    local words, type, name, shape, tolerance = text:match("^(.-) (%w+) ([%w_]+)%[(.-)%]%s*~?(.*)$")
    local role, fill = assert(words, "cannot read " .. text):match("^(%S+) ?(.*)$")
    local sides = numbers_in(shape)
    local count = sides[1] * (sides[2] or 1)
    local function array()
        return contents(fill ~= "" and fill or role, type, count, count + name:byte())
    end
    if role == "constant" then
        return plan:constant(name, array())
    elseif role == "texture" or role == "texture4" then
        local options = { components = role == "texture4" and 4 or nil }
        return sides[2] and plan:texture(name, array(), sides[1], options)
            or plan:input(name, array(), options):texture()
    elseif role == "out" or role == "scratch" then
        buffers[name] = plan:scratch(name, type, count)
    else
        buffers[name] = plan:input(name, array(), { writable = role == "inout" or role == "zero" })
    end
    if role == "out" or role == "inout" or role == "zero" then
        table.insert(buffers, { name = name, tolerance = tonumber(tolerance), floor = 1 })
    end
    return buffers[name]
end

-- launch = KERNEL "<<<" GRID "," BLOCK ["," SHARED] ">>>" "(" { number | buffer | NAME } ")"
local function add_launch(plan, buffers, text)
    local kernel, grid, block, shared, list = text:match("^(.-)<<<(.-), ([%dx]+),? ?(%d*)>>>%((.*)%)$")
    local arguments = {}
    for argument in assert(list, "cannot read " .. text):gmatch("%s*([^,]+)") do
        local value = tonumber(argument) or buffers[argument] or declare(plan, buffers, argument)
        arguments[#arguments + 1] = value
    end
    plan:launch(kernel, { grid = numbers_in(grid), block = numbers_in(block), shared = tonumber(shared) },
        table.unpack(arguments))
end

-- Threads print in no fixed order.
local function printed_lines(printed)
    local lines = {}
    for line in printed:gmatch("[^\n]+") do
        lines[#lines + 1] = line
    end
    table.sort(lines)
    local text = table.concat(lines, "\n")
    return { name = "printed", values = { text:byte(1, -1) }, label = function(i)
        return ("byte %d, after %q,"):format(i, text:sub(math.max(i - 12, 1), i):gsub("\n", " "))
    end }
end

local function run(case, options)
    local plan, buffers, results = warplab.plan(case.path), {}, {}
    for _, launch in ipairs(case.launches) do
        add_launch(plan, buffers, launch)
    end
    for _, result in ipairs(buffers) do
        plan:download(buffers[result.name])
    end
    local row, outputs = plan:run(options)
    for i, result in ipairs(row.status == "ok" and buffers or {}) do
        result.values = table.move(outputs[result.name], 0, #outputs[result.name] - 1, 1, {})
        results[i] = result
    end
    if row.printed and row.printed ~= "" then
        table.insert(results, printed_lines(row.printed))
    end
    return row, results
end

local function read_cases(name, cases)
    local path, case = files.folder .. name .. ".cu", nil
    for number, line in ipairs(files.lines(path)) do
        local key, text = line:match("^// (%a+): (.*)$")
        if key == "run" then
            local title = name .. "/" .. text:match("^(.-)<<<"):gsub(" ", "")
            case = { name = title, path = path, launches = { text }, lines = {}, differing = {}, run = run }
            table.insert(cases, case)
        elseif key == "then" then
            table.insert(case.launches, text)
        elseif key == "finds" then
            case.status, case.mention = text:match("^(%S+) ?(.*)$")
        elseif key == "differs" then
            for column in text:match("^(.-):"):gmatch("[%w_]+") do
                case.differing[column] = true
            end
        elseif line:find("// here$") then
            table.insert(case.lines, number)
        end
    end
end

return function(folder)
    local cases = {}
    for _, source in ipairs(files.sources(folder)) do
        read_cases(folder .. "/" .. source, cases)
    end
    return cases
end
