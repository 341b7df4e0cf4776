local M = {}

local source = debug.getinfo(1, "S").source:sub(2)

--- The repository that holds this plugin. Links are resolved, as the plugin's folder may be linked into a package.
M.checkout = vim.fs.normalize(vim.fs.dirname(vim.fn.resolve(vim.fs.abspath(source))) .. "/../../../..")

--- The server that was built in the plugin's own checkout, or else the name to look up on PATH.
---@return string
function M.program()
  local built = vim.fn.exepath(M.checkout .. "/build/cudals")
  return built ~= "" and built or "cudals"
end

return M
