-- Picks the files to mark out of whatever one student sent, and says what was amiss.
local files = require("grading.files")
local mistakes = require("scripts.api.mistakes")
local native = require("grading.native")
local submit = require("grading.submit")

local intake = {}

local LARGEST_FILE, MOST_FILES, MOST_ZIPS, MOST_HEADERS = 4 << 20, 2000, 20, 20
local MOST_NAMED = 5
local MOST_BYTES = 128 << 20 -- Of all its zips together.
local HARMLESS = { pdf = true, md = true, html = true, csv = true, png = true, jpg = true, svg = true, docx = true }

---@class grading.Note
---@field problem string Its kind, in a word or three.
---@field detail string
---@field is_settled? boolean It is only for the record.

---@class grading.Intake
---@field texts table<string, string> By the name that the lab gives each file.
---@field remark? grading.Note What may explain a low mark, and is no fault of the marking.
---@field notes grading.Note[]
---@field doubt? string Why a file that seems to be missing may not be.
---@field student? string The name that its own note gives.

---@class grading.Candidate: grading.File
---@field time? number When `warplab submit` made its zip.

---@param list grading.File[]
---@return table note What `warplab submit` wrote, if it made this.
local function note_in(list)
    for _, file in ipairs(list) do
        if files.name(file.path) == submit.NOTE then
            return native.decode(files.read(file, LARGEST_FILE) or "") or {}
        end
    end
    return {}
end

---The files, with each zip among them replaced by what it holds.
---@param list grading.File[]
---@param lab warplab.Lab
---@param taken grading.Intake
---@param doubt fun(problem: string, detail: string)
---@return grading.Candidate[]
local function unpacked(list, lab, taken, doubt)
    local candidates, zips, count, size = {}, 0, 0, 0
    local function add(inner, prefix)
        local note = note_in(inner)
        if type(note.lab) == "string" and note.lab ~= lab.name then
            return doubt("misnamed", ("%sis work on the lab %s"):format(prefix == "" and "this " or
                prefix:gsub("/$", " "), note.lab))
        end
        taken.student = taken.student or type(note.student) == "string" and note.student or nil
        for _, file in ipairs(inner) do
            local path = prefix .. file.path
            count = count + 1
            if count > MOST_FILES or zips > MOST_ZIPS or size > MOST_BYTES then
                return doubt("unreadable", ("it holds over %d files, %d zips or %d MiB"):format(MOST_FILES, MOST_ZIPS,
                    MOST_BYTES >> 20))
            elseif path:lower():find("%.zip$") then
                local bytes, reason = files.read(file)
                local within
                if bytes then
                    within, reason = files.in_zip({ bytes = bytes })
                end
                zips, size = zips + 1, size + #(bytes or "")
                if within then
                    add(within, path .. "/")
                else
                    doubt("unreadable", ("%s: %s"):format(path, reason))
                end
            elseif files.name(path) ~= "" then
                candidates[#candidates + 1] = { path = path, time = tonumber(note.time), is_link = file.is_link,
                    location = file.location, archive = file.archive, position = file.position }
            end
        end
    end
    add(list, "")
    return candidates
end

---A whole work folder also holds other labs, whose files have the same names, and perhaps released solutions.
---@param candidates grading.Candidate[]
---@param lab warplab.Lab
---@return grading.Candidate[]
local function of_this_lab(candidates, lab)
    local all, own, has_others = {}, {}, false
    for _, file in ipairs(candidates) do
        local parent = file.path:match("([^/]*)/[^/]*$")
        if parent ~= "solutions" then
            all[#all + 1], own[#own + 1] = file, parent == lab.name and file or nil
            has_others = has_others or parent and parent ~= lab.name and not parent:lower():find("%.zip$")
        end
    end
    return #own > 0 and has_others and own or all
end

---Browsers and platforms number a second upload, and editors add an ending of their own.
---@param file grading.File
---@param wanted table<string, string> The lab's names, by their small letters.
---@return string? name
local function proper_name(file, wanted)
    local name = files.name(file.path):gsub("(%.%a+)%.txt$", "%1"):gsub(" ?%(%d+%)(%.%a+)$", "%1")
    local plain = name:gsub("%-%d+(%.%a+)$", "%1")
    local is_results = plain:lower() == submit.RESULTS
        or plain:lower():find("%.csv$") and (files.read(file, LARGEST_FILE) or ""):lower():find("criterion")
    return wanted[plain:lower()] or plain:find("^[%w_-]+%.cuh$") and plain or is_results and submit.RESULTS or nil
end

---@param path string
---@return boolean
local function may_be_work(path)
    local name = files.name(path):lower()
    local is_spare = name:find("%.%d+%.%a+$") or name:find("%.new%.%a+$") or name:find("~$") or name:find("^readme")
    return not (is_spare or name == submit.NOTE or HARMLESS[name:match("%.(%w+)$")])
end

---The later of two zips wins; of two files with no time, the one that has the lab's own name for it.
---@param file grading.Candidate
---@param name string
---@return number
local function rank(file, name)
    return 2 * (file.time or 0) + (files.name(file.path) == name and 1 or 0)
end

---@param candidates grading.Candidate[]
---@param lab warplab.Lab
---@return table<string, grading.Candidate[]> copies Of each file that marking reads, by its proper name.
---@return string strangers The others that may be work, as a list to show.
local function sorted_out(candidates, lab)
    local wanted, copies, strangers = {}, {}, {}
    for _, name in ipairs(submit.names(lab)) do
        wanted[name:lower()] = name
    end
    for _, file in ipairs(candidates) do
        local name = proper_name(file, wanted)
        if name then
            copies[name] = copies[name] or {}
            table.insert(copies[name], file)
        elseif may_be_work(file.path) and #strangers < MOST_NAMED then
            strangers[#strangers + 1] = file.path
        end
    end
    return copies, table.concat(strangers, ", ")
end

---@param name string
---@param copies grading.Candidate[]
---@param doubt fun(problem: string, detail: string)
---@return string? text Of the copy that ranks highest.
---@return string? rivalry If another differs from it.
local function choose(name, copies, doubt)
    local best, best_text, rivals
    for _, file in ipairs(copies) do
        local text, reason = files.read(file, LARGEST_FILE)
        if not text or name ~= submit.RESULTS and text:find("\0", 1, true) then
            doubt("unreadable", ("%s: %s"):format(file.path, reason or "it is binary or UTF-16, not UTF-8 text"))
        else
            rivals = best and text ~= best_text and ("%s and %s differ"):format(best.path, file.path) or rivals
            if not best or rank(file, name) >= rank(best, name) then
                best, best_text = file, text
            end
        end
    end
    return best_text, rivals and best and ("%s; %s was marked"):format(rivals, best.path)
end

---@param list grading.File[] All that the student sent.
---@param lab warplab.Lab
---@return grading.Intake
function intake.take(list, lab)
    local taken, rivalry = { texts = {}, notes = {} }, nil
    local function doubt(problem, detail)
        taken.notes[#taken.notes + 1] = #taken.notes < MOST_NAMED and { problem = problem, detail = detail } or nil
        taken.doubt = taken.doubt or detail
    end
    local copies, strangers = sorted_out(of_this_lab(unpacked(list, lab, taken, doubt), lab), lab)
    local names, absent = mistakes.keys(copies), {}
    if #names > #submit.names(lab) + MOST_HEADERS then
        doubt("unreadable", ("it holds over %d headers"):format(MOST_HEADERS))
        return taken
    end

    for _, name in ipairs(names) do
        local text, own_rivalry = choose(name, copies[name], doubt)
        taken.texts[name], rivalry = text, rivalry or own_rivalry
    end
    for _, name in ipairs(submit.names(lab)) do
        absent[#absent + 1] = not taken.texts[name] and name or nil
    end
    taken.notes[#taken.notes + 1] = rivalry and { problem = "twice submitted", detail = rivalry }
    if #absent > 0 and strangers ~= "" then
        doubt("misnamed", ("it lacks %s, and holds %s"):format(table.concat(absent, ", "), strangers))
    elseif not taken.doubt then
        taken.remark = #absent > 0 and { problem = "incomplete", detail = "it lacks " .. table.concat(absent, ", ") }
            or strangers ~= "" and { problem = "extra files", detail = strangers .. " had no part in the mark" } or nil
    end
    return taken
end

return intake
