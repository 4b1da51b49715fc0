-- Says how to draw rows. The drawing is in base/plot.h, for the terminal and for reports alike.
local host = require("scripts.api.host")
local mistakes = require("scripts.api.mistakes")

---@alias warplab.PlotKind
---| "stages" Kernel time by stage.
---| "blocks" Kernel time by block size, as a heat map if the blocks have two sides.
---| "scaling" Time against size on log axes, with the CPU beside it.
---| "copies" Copy in, kernel and copy out, stacked.
---| "timeline" What each stream does, and when.
---| "bandwidth" The speed of copies against their size.
---| "roofline" Each run's arithmetic speed under the card's two limits.
---| "bars" A bar of each column in `y`, for each value of `x`.
---| "stack" As "bars", end to end.
---| "lines" The columns in `y` against the number in `x`.
---| "heat" The column `y` in a grid of `x` by `series`.

---Of rows that fall on the same place, the one with the fastest kernel is drawn.
---@class warplab.Plot
---@field kind? warplab.PlotKind Default "bars". The other fields override what the kind chooses.
---@field title? string
---@field x? string|string[] The column to plot against. Bars take several, to name each bar.
---@field y? string|string[] The columns to plot. Default "kernel_ms".
---@field series? string A column whose values split the rows into series.
---@field where? table<string, string|number> Only rows that have these values.
---@field log? "x"|"y"|"xy" Which of `x` and `y` go on a log scale.
---@field x_label? string
---@field y_label? string
---@field rows? table[] Your own data in place of the runs. Give a row `time_source` if it is modelled.

local FIELDS = {
    kind = "string?", title = "string?", x = "string|table?", y = "string|table?", series = "string?",
    where = "table?", log = "string?", x_label = "string?", y_label = "string?", rows = "table?",
}
local KINDS = {
    "stages", "blocks", "scaling", "copies", "timeline", "bandwidth", "roofline", "bars", "stack", "lines", "heat",
}

---@param complaint string
---@param value? string
---@param choices string[]
local function check_choice(complaint, value, choices)
    for _, choice in ipairs(choices) do
        if value == nil or value == choice then
            return
        end
    end
    mistakes.unknown(complaint, value, choices)
end

---Draws the rows that follow as they arrive, up to the next plot. Plots with no run between them share their rows.
---@param request warplab.Plot|warplab.PlotKind
local function plot(request)
    local fields = type(request) == "string" and { kind = request } or request --[[@as warplab.Plot]]
    mistakes.check_fields("a plot", fields, FIELDS)
    check_choice("a plot cannot be of the kind", fields.kind, KINDS)
    check_choice("a plot's log cannot be", fields.log, { "x", "y", "xy" })
    host.emit({ kind = "plot", plot = fields })
end

return plot
