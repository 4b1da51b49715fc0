-- Which marks differ from those that the run before published.
local mistakes = require("scripts.api.mistakes")
local store = require("grading.class.store")

---@class grading.Changes
---@field before? table<string, string> By student's key: "KEY=POINTS KEY=POINTS ...".
---@field now table<string, string>
---@field list table[] Rows of changes.csv.
---@field students integer How many have a change.
local Changes = {}
Changes.__index = Changes

Changes.COLUMNS = { "student", "name", "criterion", "before", "after", "reason" }

---@return grading.Changes
function Changes.new()
    local published = store.load("published") or {}
    return setmetatable({ before = published.students, now = {}, list = {}, students = 0 }, Changes)
end

---@param text? string
---@return table<string, number>
local function unpacked(text)
    local points = {}
    for key, figure in (text or ""):gmatch("(%S+)=(%S+)") do
        points[key] = tonumber(figure)
    end
    return points
end

---@param student grading.Student
---@param found grading.Verdict
---@param whole grading.Scheme
function Changes:add(student, found, whole)
    local keys, parts, count = { "total" }, { found.points and ("total=%g"):format(found.points) }, #self.list
    for i, line in ipairs(whole.lines) do
        local points = (found.results[line.key] or {}).points
        keys[i + 1], parts[#parts + 1] = line.key, points and ("%s=%g"):format(line.key, points)
    end
    self.now[student.key] = table.concat(parts, " ")

    local before, after = unpacked(self.before and self.before[student.key]), unpacked(self.now[student.key])
    -- Of a mark that is new or gone, the total says all.
    for _, key in ipairs(not self.before and {} or before.total and after.total and keys or { "total" }) do
        if before[key] ~= after[key] then
            table.insert(self.list, { student = student.id, name = student.name, criterion = key, before = before[key],
                after = after[key], reason = (found.results[key] or {}).reason or table.concat(found.remarks, "; ") })
        end
    end
    self.students = self.students + (#self.list > count and 1 or 0)
end

---Call it once every student is added.
---@return string[] keys Of those who had a mark and are gone.
function Changes:add_departed()
    local keys = {}
    for _, key in ipairs(mistakes.keys(self.before or {})) do
        local total = not self.now[key] and unpacked(self.before[key]).total
        if total then
            table.insert(self.list, { student = key, criterion = "total", before = total, reason = "no longer there" })
            self.students, keys[#keys + 1] = self.students + 1, key
        end
    end
    return keys
end

---Call it last, so that a run that is killed leaves the changes to be listed again.
function Changes:remember()
    store.save("published", { students = self.now })
end

return Changes
