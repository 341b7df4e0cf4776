-- Drives the real server from a headless Neovim: nvim --clean --headless -n -l session.lua, with cudals on PATH.
local t = dofile(vim.fs.dirname(arg[0]) .. "/support.lua")

t.load_plugin()
-- The plugin would prefer the server of its checkout.
vim.lsp.config("cudals", { cmd = { "cudals" } })
vim.lsp.enable("cudals")
t.open("a.cu", t.faulty)

local found = t.await_diagnostics()
assert(#found == 1 and found[1].code == "host-call-in-device-code", vim.inspect(found))
assert(vim.fn.getline(2):sub(found[1].col + 1, found[1].end_col) == "halve", vim.inspect(found))

vim.api.nvim_win_set_cursor(0, { 2, found[1].col })
vim.lsp.buf.hover()
t.await("the hover", function()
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
t.await("the fix", function()
  return vim.fn.getline(1) == "__device__ float halve(float x) { return x / 2; }" and #vim.diagnostic.get(0) == 0
end)

vim.api.nvim_buf_set_text(0, 1, found[1].col, 1, found[1].col, { "unknown + " })
t.await("the error in the unsaved text", function()
  local now = vim.diagnostic.get(0)
  return #now == 1 and now[1].code == "undeclared-name" and now[1].col == found[1].col
end)
print("Neovim session passed\n")
