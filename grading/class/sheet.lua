-- An instructor's own export from Canvas or Moodle: its students, and a copy with the marks filled in.
local Roster = require("grading.class.roster")
local csv = require("grading.csv")
local files = require("grading.files")
local mistakes = require("scripts.api.mistakes")
local office = require("grading.office")

local sheet = {}

local MOODLE_IDENTIFIERS = { "Identifier", "Identifiant", "Identificador", "Identificativo", "ID" }
local MOODLE_GRADES = { "grade", "bewertung", "note", "calificación", "nota", "valutazione", "cijfer" }
local MOODLE_COMMENTS = {
    "feedback comments", "feedback als kommentar", "feedback par commentaires", "comentarios de retroalimentación",
}

---@class grading.Sheet
---@field roster grading.Roster
---@field column? integer Where the marks go.
---@field comments? integer
---@field most? string What full marks are, as the sheet writes it.
---@field possible? grading.Cells Canvas's row of those.

---@alias grading.SheetMark {points: number, comment: string}

---@param path string
---@return grading.Sheet?
local function read_canvas(path)
    local export = csv.read(path, "Student", "ID", "Section")
    if not export then
        return nil
    end
    local found = { roster = Roster.new(export, "canvas") }
    for _, row in ipairs(export.rows) do
        local id, name = csv.cell(export, row, "id"):gsub("%.0$", ""), csv.cell(export, row, "student")
        csv.check_row(export, row)
        if id == "" and name ~= "" and #found.roster.people == 0 then
            found.possible = row -- "Points Possible", in any language.
        elseif id ~= "" and not id:find("^%d+$") then
            return nil -- Somebody's own list, with the same three headings.
        elseif id ~= "" and name ~= "Student, Test" and name ~= "Test Student" then
            found.roster:add(row, id, name, { "sis user id", "sis login id" })
        end
    end
    return found
end

---@param cell? string
---@return string? number Of "Participant 17", in any language.
local function participant(cell)
    return (cell or ""):match("^%D%D%D%D+(%d+)$")
end

---Headers are in the course's language. In any, the identifier comes first and the grade just before its maximum.
---@param path string
---@return grading.Sheet?
local function read_moodle(path)
    local first_heading = files.contents(path):gsub("^\u{feff}", ""):match('^"?([^",;\t\r\n]+)')
    for _, heading in ipairs({ first_heading or "", table.unpack(MOODLE_IDENTIFIERS) }) do
        local export = csv.read(path, heading)
        local identifier = export and export.columns[heading:lower()]
        local first = export and #export.header > 3 and export.rows[1]
        if export and first and participant(first[identifier]) then
            local found = { roster = Roster.new(export, "moodle"), column = csv.column(export, MOODLE_GRADES),
                comments = csv.column(export, MOODLE_COMMENTS) }
            for i = #first, 3, -1 do
                found.column = found.column or first[i]:find("^%d+[.,]%d%d$") and i - 1 or nil
            end
            found.most = first[export.columns["maximum grade"] or found.column and found.column + 1]
            for _, row in ipairs(export.rows) do
                csv.check_row(export, row)
                found.roster:add(row, participant(row[identifier])
                    or csv.refuse(export, row, 'its identifier is not like "%s"', first[identifier]) or "",
                    csv.cell(export, row, export.columns["full name"] or identifier + 1),
                    { "id number", "username", export.columns["email address"] or identifier + 2 })
            end
            if found.column and not csv.number(found.most or "") then
                csv.refuse(export, first, 'the maximum grade should be a number, not "%s"', found.most or "")
            end
            return found.column and found
        end
    end
end

---@param path string
---@return grading.Sheet? sheet Nil if it is from neither platform.
function sheet.read(path)
    return read_canvas(path) or read_moodle(path)
end

---@param text string
---@return string
local function as_words(text)
    return " " .. text:lower():gsub("[%s%p]+", " ") .. " "
end

---Canvas exports every assignment, each headed "NAME (NUMBER)". Filling the wrong one would overwrite its marks.
---@param found grading.Sheet
---@param lab warplab.Lab
---@param choice? string The column's heading, with or without its number.
function sheet.choose_column(found, lab, choice)
    local export, assignments, fitting = found.roster.table, {}, {}
    for i, heading in ipairs(export.header) do
        local name = heading:match("^(.*) %(%d+%)$")
        local fits = choice and (heading:lower() == choice:lower() or name and name:lower() == choice:lower())
        local is_a_sum = not name and (heading:find("Score$") or heading:find("Points$"))
        for _, word in ipairs(not choice and not is_a_sum and { lab.name, lab.title } or {}) do
            fits = fits or as_words(name or heading):find(as_words(word), 1, true) ~= nil
        end
        assignments[#assignments + 1], fitting[#fitting + 1] = name and '"' .. heading .. '"', fits and i or nil
    end
    if found.column and not choice then
        return
    elseif #fitting ~= 1 then
        csv.refuse(export, export.header, "%s columns are named like %s; say which one takes the marks with --column%s",
            #fitting == 0 and "no" or "several", choice or lab.title,
            #assignments > 0 and ": " .. table.concat(assignments, ", ") or "")
    end
    found.column = fitting[1]
    found.most = found.most or found.possible and found.possible[found.column]
    if (found.most or "") ~= "" and not csv.number(found.most) then
        csv.refuse(export, found.possible, 'the points possible should be a number, not "%s"', found.most)
    end
end

---The last byte of the cell that begins at `start`.
---@param text string
---@param start integer
---@param separator string
---@return integer last
local function cell_end(text, start, separator)
    local _, at = text:find('^ *"', start)
    while at and text:find('^[^"]*""', at + 1) do
        _, at = text:find('^[^"]*""', at + 1)
    end
    at = at and text:find('"', at + 1, true)
    return (text:find("[\r\n" .. separator .. "]", at or start) or #text + 1) - 1
end

---The file's own bytes, but for the cells named, so that the platform finds all else as it wrote it.
---@param export grading.Table
---@param changes table<integer, table<integer, string>> By line, then by column.
---@return string
local function patched(export, changes)
    local text, parts, copied, line, start = files.contents(export.path), {}, 0, 1, 1
    while start <= #text do
        local at, cells = start, changes[line] or {}
        for column = 1, changes[line] and #export.header or 0 do
            local last = cell_end(text, at, export.separator)
            local is_cut_short = column < #export.header and text:sub(last + 1, last + 1) ~= export.separator
            if cells[column] or is_cut_short then
                parts[#parts + 1] = text:sub(copied + 1, at - 1) .. (cells[column] or text:sub(at, last))
                    .. (is_cut_short and export.separator or "")
                copied = last
            end
            at = last + (is_cut_short and 1 or 2)
        end
        local ending = text:find("[\r\n]", start) or #text
        line, start = line + 1, ending + (text:sub(ending, ending + 1) == "\r\n" and 2 or 1)
    end
    return table.concat(parts) .. text:sub(copied + 1)
end

---@param found grading.Sheet
---@param marks table<grading.Person, grading.SheetMark>
---@param max_points number
---@return string text
---@return integer filled
---@return string? remark If the marks were scaled, or could not be.
function sheet.fill(found, marks, max_points)
    local export, most, changes, filled = found.roster.table, csv.number(found.most or ""), {}, 0
    local scale = most and most > 0 and max_points > 0 and most / max_points or 1
    local has_comma = (found.most or ""):find(",") or not (found.most or ""):find("%.") and export.separator == ";"

    for person, mark in pairs(marks) do
        local figure = ("%.2f"):format(mark.points * scale)
        local cells = { [found.column] = office.csv_cell(has_comma and figure:gsub("%.", ",") or figure) }
        if found.comments and csv.cell(export, person.row, found.comments) == "" then
            cells[found.comments] = office.csv_cell(mark.comment)
        end
        changes[person.row.line], filled = cells, filled + 1
    end
    return patched(export, changes), filled,
        scale ~= 1 and ("scaled from the lab's %g points to the sheet's %g"):format(max_points, most)
        or not most and ("out of %g, since the sheet gives no maximum"):format(max_points) or nil
end

---@param path string
---@return grading.Sheet
function sheet.need(path)
    local _, reason = csv.read(path, "Student")
    if reason and not reason:find("has no column") then
        mistakes.raise("%s", reason)
    end
    return sheet.read(path) or mistakes.raise("%s:1: this is neither Canvas's gradebook, with the columns Student, ID "
        .. "and Section, nor Moodle's grading worksheet, with Identifier, Grade and Maximum Grade", path) or {}
end

return sheet
