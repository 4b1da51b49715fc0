---@meta grading.native
-- What grading/native.c gives the modules beside it.

---@class grading.Native
---@field work_folder string
---@field student string
---@field kit_version string
---@field pinned_compiler string The one that marks are set with.
local native = {}

---@param path string
---@return string? text
---@return string? reason
function native.read_text(path) end

---@param path string
---@return string? absolute With no links or dots.
function native.real_path(path) end

---Writes the whole file or nothing, and makes its folder. The path must lie inside the work folder.
---@param path string
---@param text string
function native.write_text(path, text) end

---Both paths must lie inside the work folder.
---@param from string
---@param to string
function native.move(from, to) end

---Runs `body` while no other copy of warplab changes the work folder. Calls must not nest.
---@param body fun()
function native.exclusively(body) end

---@param value any
---@return string json
function native.encode(value) end

---@param json string
---@return table?
function native.decode(json) end

---@param text string
---@return string hex
function native.sha256(text) end

---Raises an error, with the remedy, if NVRTC is missing.
function native.need_compiler() end

---@return integer seconds Since 1970.
function native.now() end

return native
