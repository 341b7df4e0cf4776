-- Tests an installed plugin: nvim -u INIT --headless -n -l installed.lua EXPECTED_SERVER
local t = dofile(vim.fs.dirname(arg[0]) .. "/support.lua")
local server = arg[1]

t.open("a.cu", t.faulty)
t.expect_equal(t.await_diagnostics()[1].code, "host-call-in-device-code")
t.expect_equal(vim.fn.exepath(vim.lsp.get_clients({ bufnr = 0 })[1].config.cmd[1]), server)
t.expect_in(t.health(), "The server is " .. server)

t.open("fill.cl", { "kernel void fill(global int* p) { *p = unknown; }" })
t.await("the client of the OpenCL file", function()
  return #vim.lsp.get_clients({ bufnr = 0, name = "cudals" }) == 1
end)

vim.cmd.help("cudals-options")
t.expect_equal(vim.fs.basename(vim.api.nvim_buf_get_name(0)), "cudals.txt")
print("Neovim install passed\n")
