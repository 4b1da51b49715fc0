-- For `make bench-model`: the model's error on every configuration in h100.csv. It needs no GPU.
local records = require("tests.model.records")

local DISTINCT, WORST_SHOWN = 1.3, 8

local function error_of(record)
    return math.abs(record.modelled / record.measured - 1)
end

-- Of the pairs on one problem whose times differ enough, how many does the model put in the right order?
local function count_pairs(list)
    local right, all = 0, 0
    for _, slow in ipairs(list) do
        for _, fast in ipairs(list) do
            if slow.problem == fast.problem and slow.measured >= DISTINCT * fast.measured then
                right, all = right + (slow.modelled > fast.modelled and 1 or 0), all + 1
            end
        end
    end
    return right, all
end

local function summarise(title, list)
    table.sort(list, function(a, b) return error_of(a) < error_of(b) end)
    local right, all = count_pairs(list)
    print(("> %-22s %4d runs, median error %3.0f%%, 9 in 10 within %3.0f%%, right order in %d of %d pairs (%.1f%%)")
        :format(title, #list, 100 * error_of(list[math.ceil(#list / 2)]), 100 * error_of(list[math.ceil(#list * 0.9)]),
            right, all, 100 * right / math.max(all, 1)))
end

local groups, titles = {}, {}
local function add(title, record)
    if not groups[title] then
        groups[title], titles[#titles + 1] = {}, title
    end
    table.insert(groups[title], record)
end

for _, record in ipairs(records.read()) do
    local row = records.model(record)
    local column = record.transfer == "" and "kernel_ms" or "total_ms"
    record.name = table.concat({ record.family, record.stage, record.size, record.block, record.settings }, " ")
    record.problem = table.concat({ record.family, record.size, record.settings, column }, " ")
    record.measured = record[column]
    record.modelled = row[column] or warplab.mistake("%s no longer runs: %s", record.name, row.message)
    add(record.set .. ": " .. (column == "total_ms" and "transfers" or record.family), record)
    if column == "kernel_ms" and record.family ~= "probes" then
        add(record.set, record)
    end
end

table.sort(titles)
for _, title in ipairs(titles) do
    summarise(title, groups[title])
end
local held_out = groups["held out"]
for i = #held_out, #held_out - WORST_SHOWN + 1, -1 do
    local record = held_out[i]
    print(("> worst: %s: %.4g ms measured, %.4g modelled"):format(record.name, record.measured, record.modelled))
end
