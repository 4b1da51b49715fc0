-- The files of a folder or a zip, as one flat list. No link is followed, and nothing is read until it is asked for.
local host = require("scripts.api.host")
local mistakes = require("scripts.api.mistakes")
local office = require("grading.office")

local files = {}

local DEEPEST_FOLDER = 12

---@class grading.File
---@field path string Within the folder or the zip.
---@field is_link? boolean
---@field location? string On disk.
---@field archive? grading.Archive
---@field position? integer In that archive.
---@field upload? integer Among one student's files, higher for a later one.

---@param path string
---@return string
function files.name(path)
    return path:match("[^/]*$")
end

---What operating systems and editors leave behind.
---@param path string
---@return boolean
local function is_litter(path)
    for part in path:lower():gmatch("[^/]+") do
        if part:find("^%.[^.]") or part == "__macosx" or part == "thumbs.db" or part == "desktop.ini" then
            return true
        end
    end
    return false
end

---@param folder string
---@param except? table<string, boolean> Files and folders to leave out.
---@return grading.File[]
function files.in_folder(folder, except)
    local list = {}
    local function walk(prefix, depth)
        local names = host.list_folder(folder .. "/" .. prefix)
        for _, name in ipairs(names) do
            local path = prefix .. name
            local location = folder .. "/" .. path
            local kind = office.kind(location)
            local is_wanted = not is_litter(path) and not (except and except[location])
            if is_wanted and kind == "folder" and depth < DEEPEST_FOLDER then
                walk(path .. "/", depth + 1)
            elseif is_wanted then
                list[#list + 1] = { path = path, location = location, is_link = kind ~= "file" }
            end
        end
        -- A student's folder with nothing in it must still be heard of.
        list[#list + 1] = #names == 0 and depth > 0 and { path = prefix } or nil
    end
    walk("", 0)
    return list
end

---@param archive grading.Archive
---@return grading.File[]? list A folder's own entry has a path that ends with a slash.
---@return string? reason
function files.in_zip(archive)
    local entries, reason = office.list_zip(archive)
    local list = {}
    for _, entry in ipairs(entries or {}) do
        local path = entry.name:gsub("\\", "/"):gsub("^%./", "")
        list[#list + 1] = path ~= "" and not is_litter(path)
            and { path = path, archive = archive, position = entry.position, is_link = entry.is_link } or nil
    end
    table.sort(list, function(a, b)
        return a.path < b.path or a.path == b.path and a.position < b.position
    end)
    return entries and list, reason
end

---@param file grading.File
---@param limit? integer Bytes.
---@return string? bytes
---@return string? reason
function files.read(file, limit)
    if file.is_link then
        return nil, "it is a link, and links are not followed"
    elseif file.archive then
        return office.read_zip(file.archive, file.position, limit)
    end
    return office.read_bytes(file.location, limit)
end

---A file that has to be there.
---@param path string
---@return string
function files.contents(path)
    local bytes, reason = office.read_bytes(path)
    return bytes or mistakes.raise("%s", reason) or ""
end

return files
