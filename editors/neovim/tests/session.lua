-- Drives the real server from a headless Neovim: nvim --clean --headless -n -l session.lua, with cudals on PATH.
local plugin = vim.fs.dirname(vim.fs.dirname(vim.fs.abspath(arg[0])))
local folder = vim.fn.tempname() .. " project"
vim.fn.mkdir(folder .. "/.git", "p")
vim.fn.writefile({
  "float halve(float x) { return x / 2; }",
  "__global__ void shrink(float* p) { /* é😀 */ *p = halve(*p); }",
}, folder .. "/a.cu")

local function await(what, condition)
  assert(vim.wait(30000, condition, 10), "timed out waiting for " .. what)
end

vim.opt.runtimepath:prepend(plugin)
vim.lsp.enable("cudals")
vim.cmd.edit(vim.fn.fnameescape(folder .. "/a.cu"))

await("the diagnostic", function()
  return #vim.diagnostic.get(0) > 0
end)
local found = vim.diagnostic.get(0)
assert(#found == 1 and found[1].code == "host-call-in-device-code", vim.inspect(found))
assert(vim.fn.getline(2):sub(found[1].col + 1, found[1].end_col) == "halve", vim.inspect(found))

vim.api.nvim_win_set_cursor(0, { 2, found[1].col })
vim.lsp.buf.hover()
await("the hover", function()
  return vim.b.lsp_floating_preview ~= nil
end)
local hover = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(vim.b.lsp_floating_preview), 0, -1, false)
assert(table.concat(hover, "\n"):find("cannot be called from here"), vim.inspect(hover))

vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return action.isPreferred == true
  end,
})
await("the fix", function()
  return vim.fn.getline(1) == "__device__ float halve(float x) { return x / 2; }" and #vim.diagnostic.get(0) == 0
end)

vim.api.nvim_buf_set_text(0, 1, found[1].col, 1, found[1].col, { "unknown + " })
await("the error in the unsaved text", function()
  local now = vim.diagnostic.get(0)
  return #now == 1 and now[1].code == "undeclared-name" and now[1].col == found[1].col
end)
print("Neovim session passed\n")
