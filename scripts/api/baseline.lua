-- Times a family's CPU versions, once for each problem.
local host = require("scripts.api.host")

local baseline = {}

local QUICK_SECONDS = 0.5
local MOST_SAMPLES, SAMPLING_MS = 5, 50

---@type table<warplab.Problem, {cpu_ms: number, cpu_serial_ms: number}>
local known = setmetatable({}, { __mode = "k" })

---@param family warplab.Family
---@param problem warplab.Problem
---@param parallel boolean
---@return number median_ms
local function time(family, problem, parallel)
    local samples, spent, outputs = {}, 0, {}
    while #samples < MOST_SAMPLES and spent < SAMPLING_MS do
        local start = host.now_ms()
        outputs = family.cpu(problem, parallel)
        samples[#samples + 1] = host.now_ms() - start
        spent = spent + samples[#samples]
    end
    local verdict = family.check(problem, outputs)
    if not verdict.ok then
        error(("the CPU version of %s is wrong: %s"):format(family.name, verdict.message), 0)
    end
    table.sort(samples)
    return samples[(#samples + 1) // 2]
end

---The columns cpu_serial_ms and cpu_ms, or neither. cpu_ms is on all cores, unless the job is so small that one
---is faster.
---@param family warplab.Family
---@param problem warplab.Problem
---@param wanted? boolean With nil, only if the serial version is quick.
---@return table<string, number>
function baseline.columns(family, problem, wanted)
    if wanted == nil then
        wanted = (problem.cpu_seconds or 0) <= QUICK_SECONDS
    end
    if not (wanted and family.cpu) then
        return {}
    end
    if not known[problem] then
        local serial = time(family, problem, false)
        known[problem] = { cpu_serial_ms = serial, cpu_ms = math.min(serial, time(family, problem, true)) }
    end
    return known[problem]
end

return baseline
