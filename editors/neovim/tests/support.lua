-- What the tests share. Load it with dofile: the tests are not on the runtimepath.
local M = {}

M.plugin = vim.fs.dirname(vim.fs.dirname(vim.fs.abspath(arg[0])))

M.faulty = {
  "float halve(float x) { return x / 2; }",
  "__global__ void shrink(float* p) { /* é😀 */ *p = halve(*p); }",
}

local project = vim.fn.tempname() .. " project"

--- Loads the plugin as Neovim's start-up would.
function M.load_plugin()
  vim.opt.runtimepath:prepend(M.plugin)
  vim.cmd.runtime("plugin/cudals.lua")
end

--- Writes a file into a scratch project, and edits it.
function M.open(name, lines)
  local path = project .. "/" .. name
  vim.fn.mkdir(project .. "/.git", "p")
  vim.fn.writefile(lines, path)
  vim.cmd.edit(vim.fn.fnameescape(path))
end

function M.await(what, condition)
  assert(vim.wait(30000, condition, 10), "timed out waiting for " .. what)
end

function M.await_diagnostics()
  M.await("a diagnostic", function()
    return #vim.diagnostic.get(0) > 0
  end)
  return vim.diagnostic.get(0)
end

function M.expect_equal(actual, expected)
  assert(vim.deep_equal(actual, expected), ("%s is not %s"):format(vim.inspect(actual), vim.inspect(expected)))
end

function M.expect_in(text, part)
  assert(text:find(part, 1, true), ("%q is missing from:\n%s"):format(part, text))
end

--- The report of :checkhealth cudals.
function M.health()
  vim.cmd.checkhealth("cudals")
  M.await("the health report", function()
    return vim.bo.filetype == "checkhealth"
  end)
  local report = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), "\n")
  vim.cmd.bwipeout()
  return report
end

return M
