-- How a result is written down, and compared with what was written. Each function that compares returns
-- a sentence on the first difference, or nothing.
--
-- A result is { name, values, tolerance?, floor?, label? }: `floor` is the size below which the tolerance is
-- absolute, and `label(i)` names element i. Its record is "=" and the values, or "#" and a fingerprint.
local files = require("tests.conformance.files")

local records = {}

local COUNTERS = { "global_load_requests", "global_load_sectors", "global_store_requests", "global_store_sectors",
    "shared_load_conflicts", "shared_store_conflicts", "shared_load_passes", "shared_store_passes" }
local MOST_LISTED = 64
local SIDE = 32
local DIGITS = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+/"

-- PTX leaves the bits of a NaN open, so all NaNs are alike here.
local function bits_of(value)
    if math.type(value) == "integer" then
        return value
    end
    return value ~= value and -1 or (string.unpack("i8", string.pack("d", value)))
end

local function mix(hash, bits)
    hash = (hash ~ bits) * 0x9e3779b97f4a7c15
    return (hash ~ hash >> 29) + 1
end

local function row_length(values)
    return math.max((#values + SIDE - 1) // SIDE, SIDE)
end

-- A hash of all the values, then a check digit for each of 32 runs and for each index modulo 32.
-- The hash decides, and the digits say where to look.
local function fingerprint(values)
    local whole, parts, length = 0, {}, row_length(values)
    for i = 1, 2 * SIDE do
        parts[i] = 0
    end
    for i, value in ipairs(values) do
        local bits, row, column = bits_of(value), (i - 1) // length + 1, SIDE + (i - 1) % SIDE + 1
        whole, parts[row], parts[column] = mix(whole, bits), mix(parts[row], bits), mix(parts[column], bits)
    end
    for i, part in ipairs(parts) do
        local digit = (mix(part, 0) >> 58) + 1
        parts[i] = DIGITS:sub(digit, digit)
    end
    return ("%016x %s"):format(whole, table.concat(parts))
end

local function text_of(value)
    if math.type(value) == "integer" then
        return (value >= -999 and value < 1 << 16 and "%d" or "0x%x"):format(value)
    end
    local is_single = string.unpack("f", string.pack("f", value)) == value
    return value ~= value and "nan" or (is_single and "%.9g" or "%.17g"):format(value)
end

local function label(result, i)
    return result.label and result.label(i) or ("%s[%d]"):format(result.name, i)
end

function records.describe(result, in_full)
    if not (in_full or result.tolerance or #result.values <= MOST_LISTED) then
        return "# " .. fingerprint(result.values)
    end
    local words = {}
    for i, value in ipairs(result.values) do
        words[i] = text_of(value)
    end
    return "= " .. table.concat(words, " ")
end

local function is_close(result, value, word)
    local expected = tonumber(word)
    return result.tolerance and expected
        and math.abs(value - expected) <= result.tolerance * math.max(math.abs(expected), result.floor or 0)
end

local function compare_values(result, record)
    local count, wrong, first = 0, 0, nil
    for word in record:gmatch("%S+") do
        count = count + 1
        local value = result.values[count]
        if value and text_of(value) ~= word and not is_close(result, value, word) then
            wrong = wrong + 1
            first = first or ("%s is %s, not %s"):format(label(result, count - 1), text_of(value), word)
        end
    end
    if count ~= #result.values then
        return ("%s has %d values, not %d"):format(result.name, #result.values, count)
    end
    return first and ("%s (%d of %d differ)"):format(first, wrong, count)
end

local function compare_fingerprints(result, record)
    local found = fingerprint(result.values)
    if found == record then
        return nil
    end
    local function differs(part)
        return found:byte(part - 2 * SIDE) ~= record:byte(part - 2 * SIDE)
    end
    local suspects, length = {}, row_length(result.values)
    for i = 0, #result.values - 1 do
        if #suspects < 3 and differs(i // length) and differs(SIDE + i % SIDE) then
            suspects[#suspects + 1] = ("%s = %s"):format(label(result, i), text_of(result.values[i + 1]))
        end
    end
    return ("%s differs; the first suspects are %s"):format(result.name, table.concat(suspects, ", "))
end

function records.compare(result, record)
    if not record then
        return result.name .. " has no record"
    end
    return (record:find("^#") and compare_fingerprints or compare_values)(result, record:sub(3))
end

-- `differing` holds the columns that ptxas changes in this case.
function records.compare_counters(row, record, differing)
    if not record then
        return "the counters have no record"
    end
    local counted, next_word, differences = {}, record:gmatch("%d+"), {}
    for _, name in ipairs(COUNTERS) do
        counted[name] = tonumber(next_word())
    end
    counted.shared_bank_conflicts = counted.shared_load_conflicts + counted.shared_store_conflicts
    for _, name in ipairs({ "shared_bank_conflicts", table.unpack(COUNTERS, 1, 4) }) do
        if row[name] ~= counted[name] and not differing[name] then
            differences[#differences + 1] = ("%s is %s, not %d"):format(name, row[name], counted[name])
        end
    end
    return differences[1] and table.concat(differences, ", ")
end

-- A file of records has a key, a tab and the record on each line.
function records.read(path)
    local by_key = {}
    for _, line in ipairs(files.lines(path)) do
        local key, record = line:match("^(.*)\t(.*)$")
        by_key[key] = record
    end
    return by_key
end

return records
