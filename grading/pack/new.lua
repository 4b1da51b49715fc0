-- `warplab lab new`: a lab that works, in a folder of the instructor's own. That folder is the work folder.
local catalog = require("grading.catalog")
local files = require("grading.files")
local host = require("scripts.api.host")
local mistakes = require("scripts.api.mistakes")
local native = require("grading.native")
local safety = require("grading.class.safety")

local new = {}

---Points the Lua language server at the kit's annotations, for completion and type checks in the author's editor.
---@return string
local function editor_settings()
    return native.encode({
        ["runtime.version"] = "Lua 5.4",
        ["runtime.builtin"] = { os = "disable", io = "disable", debug = "disable" },
        ["runtime.path"] = { "?.lua", host.kit_folder .. "/?.lua" },
        ["workspace.library"] = { host.kit_folder .. "/scripts/api" },
    }) .. "\n"
end

---@param call {words: string[], from: string?}
---@return table summary
function new.run(call)
    local folder, model, names = native.work_folder, call.from and catalog.find(call.from), {}
    if #host.list_folder(folder) > 0 then
        mistakes.raise("%s holds files already; name a new folder", folder)
    elseif model then
        safety.check_not_packed(model)
    end
    for _, file in ipairs(files.in_folder(model and model.folder or host.kit_folder .. "/grading/pack/template")) do
        if file.location then
            native.write_text(folder .. "/" .. file.path, files.contents(file.location))
            names[#names + 1] = file.path
        end
    end
    native.write_text(folder .. "/.luarc.json", editor_settings())
    return { lines = {
        ("Made %s, with %s."):format(folder, table.concat(names, ", ")),
        "Try it as a student:  warplab check " .. folder,
        "Prove that it marks:  warplab lab verify " .. folder,
        "Hand it out:          warplab lab pack " .. folder,
    } }
end

return new
