-- Turns each group in forms.lua into a case that runs opcodes.cu, with one result for each form.
local operands = require("tests.conformance.probes.operands")

local SOURCE = warplab.beside("opcodes.cu")
local EDGES, SAMPLES = operands.EDGES, operands.SAMPLES
local APPROXIMATE_SAMPLES = 2 * EDGES -- These are recorded one by one, so they are few.
local REGISTERS = { "a", "b", "c", "d" }
local INFINITY = { f16 = 0x7c00, bf16 = 0x7f80, f32 = 0x7f800000, f64 = 0x7ff0000000000000 }

local function expand(text, into)
    local before, choices, after = text:match("^(.-){(.-)}(.*)$")
    if not before then
        table.insert(into, text)
        return into
    end
    for choice in (choices .. ","):gmatch("(.-),") do
        expand(before .. choice .. after, into)
    end
    return into
end

local function parse(text)
    local instruction, signature, tildes, tolerance = text:match("^(.*): ([^~]*)(~*)(.*)$")
    local named = {}
    for word in instruction:match("%S+"):gmatch("%.(%w+)") do
        if word == "pred" or word:find("^b?[bsuf]%d+x?2?$") then
            named.S, named.T = named.T, word
            named.W = word:gsub("%d+", function(width) return width * 2 end, 1)
        end
    end
    local form = { instruction = instruction:gsub("%.T", "." .. (named.T or "")), tolerance = tonumber(tolerance) }
    for word in signature:gmatch("%S+") do
        table.insert(form, named[word] or word)
    end
    form.result = table.remove(form, 1)
    form.floor = #tildes == 2 and 1 or form.result == "f32" and 2 ^ -126 or 2 ^ -1022
    form.name = form.instruction:gsub(",? ", "_") .. "(" .. table.concat(form, ",") .. ")" .. form.result
    return form
end

local function width_of(type)
    return (type == "count" or type:find("x2$")) and 32 or math.max(tonumber(type:match("%d+")), 16)
end

local function inline_ptx(form)
    local lines = {}
    local function declare(register, type)
        table.insert(lines, (".reg .%s %s;"):format(type == "pred" and type or "b" .. width_of(type), register))
    end
    for i, type in ipairs(form) do
        declare(REGISTERS[i], type)
        table.insert(lines, type == "pred" and ("setp.gt.u64 %s, %%%d, 300;"):format(REGISTERS[i], i)
            or ("cvt.u%d.u64 %s, %%%d;"):format(width_of(type), REGISTERS[i], i))
    end
    declare("r", form.result)
    table.insert(lines, form.instruction
        .. (form.instruction:find(" ") and ";" or " r, " .. table.concat(REGISTERS, ", ", 1, #form) .. ";"))
    table.insert(lines, form.result == "pred" and "selp.u64 %0, 1, 0, r;"
        or ("cvt.u64.u%d %%0, r;"):format(width_of(form.result)))
    return ('PTX("{ %s }")'):format(table.concat(lines, " "))
end

local function library_call(form)
    local arguments = {}
    for i, type in ipairs(form) do
        arguments[i] = ("%s(%s)"):format(type:match("f%d+"), REGISTERS[i])
    end
    return ("result = bits_of(%s(%s))"):format(form.instruction, table.concat(arguments, ", "))
end

local function statement(form, n)
    local tables = { 0, 0, 0, 0 }
    for i, type in ipairs(form) do
        tables[i] = operands.position(type)
    end
    return ("{ OPERANDS(%d, %d, %s); %s; }"):format(n, #form, table.concat(tables, ", "),
        (form.instruction:find("%.") and inline_ptx or library_call)(form))
end

-- Picks as OPERANDS in opcodes.cu does.
local function operand(form, which, i)
    local row = i // EDGES
    local index = #form == 1 and i or ({ i, row + i, row * 3 + i * 5 + 1, row * 7 + i * 2 })[which] % EDGES
    return operands.array[operands.position(form[which]) * SAMPLES + index]
end

local function with_plain_nan(bits, type)
    local infinity = INFINITY[type]
    if not infinity then
        local half = type:match("^(.*)x2$")
        return half and with_plain_nan(bits & 0xffff, half) | with_plain_nan(bits >> 16, half) << 16 or bits
    end
    local magnitude = infinity | infinity - 1
    return bits & magnitude > infinity and magnitude or bits
end

local function result_of(form, array, first)
    local values, is_real = {}, form.result:find("f")
    for i = 1, form.tolerance and APPROXIMATE_SAMPLES or SAMPLES do
        local bits = array[first + i - 1]
        values[i] = form.tolerance and string.unpack(form.result == "f32" and "<f" or "<d", string.pack("<i8", bits))
            or is_real and with_plain_nan(bits, form.result) or bits
    end
    local function label(i)
        local words = {}
        for which in ipairs(form) do
            words[which] = ("0x%x"):format(operand(form, which, i))
        end
        return ("%s(%s)"):format(form.instruction, table.concat(words, ", "))
    end
    return { name = form.name, values = values, tolerance = form.tolerance, floor = form.floor, label = label }
end

local function run(case, options)
    local plan, statements, results = warplab.plan(SOURCE), {}, {}
    for n, form in ipairs(case.forms) do
        statements[n] = statement(form, n - 1)
    end
    plan:define({ PROBES = table.concat(statements, " ") })
    plan:launch("probe", { grid = SAMPLES // 128, block = 128 }, plan:output("results", "u64", #case.forms * SAMPLES),
        plan:input("tables", operands.array))
    local row, outputs = plan:run(options)
    for n, form in ipairs(row.status == "ok" and case.forms or {}) do
        results[n] = result_of(form, outputs.results, (n - 1) * SAMPLES)
    end
    return row, results
end

local cases = {}
for i, group in ipairs(require("tests.conformance.probes.forms")) do
    cases[i] = { name = "opcodes/" .. group[1], forms = {}, run = run }
    for _, pattern in ipairs({ table.unpack(group, 2) }) do
        for _, text in ipairs(expand(pattern, {})) do
            table.insert(cases[i].forms, parse(text))
        end
    end
end
return cases
