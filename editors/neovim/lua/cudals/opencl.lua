local M = {}

local lines_to_read = 200

local signs_of_c = {
  "^%s*/[/*]",
  "^%s*#%s*%l%l",
  "^%s*typedef%s",
  "%f[%w_]__kernel%f[^%w_]",
  "%f[%w_]__constant%f[^%w_]",
  "%f[%w_]kernel%s+void%f[^%w_]",
  "%)%s*{",
}

--- Whether a .cl buffer holds OpenCL C. Common Lisp shares the extension, and may quote C in its strings.
---@param buffer integer
---@return boolean
function M.is_in(buffer)
  local lines = vim.api.nvim_buf_get_lines(buffer, 0, lines_to_read, false)
  local start = table.concat(lines, "\n"):match("%S.?") or ""
  if start:find("^[;(]") or start:find("^#[|+!.-]") then
    return false
  end
  return vim.iter(lines):any(function(line)
    return vim.iter(signs_of_c):any(function(sign)
      return line:find(sign) ~= nil
    end)
  end)
end

return M
