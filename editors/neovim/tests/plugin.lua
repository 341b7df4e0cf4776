-- Tests filetypes, highlights, help and health, with cudals on PATH.
local t = dofile(vim.fs.dirname(arg[0]) .. "/support.lua")

local function highlight(modifier)
  local group = vim.api.nvim_get_hl(0, { name = "@lsp.mod." .. modifier })
  return { link = group.link, italic = group.italic, bold = group.bold }
end

vim.api.nvim_set_hl(0, "@lsp.mod.kernel", { link = "Special" })
t.load_plugin()
t.expect_equal(highlight("kernel"), { link = "Special" })
vim.cmd.colorscheme("habamax")
t.expect_equal(highlight("host"), { link = "Identifier" })
t.expect_equal(highlight("device"), { italic = true })
t.expect_equal(highlight("kernel"), { bold = true })

for index, case in ipairs({
  { "opencl", "__kernel", "void fill(global int* p);" },
  { "opencl", "kernel void fill(global int* p)", "{", "}" },
  { "opencl", "", "// Fills a buffer." },
  { "opencl", "#pragma OPENCL EXTENSION cl_khr_fp64 : enable" },
  { "opencl", "float halve(float x) { return x / 2; }" },
  { "lisp", "(defun halve (x) (/ x 2))" },
  { "lisp", ";; Holds a kernel.", '(defvar *source* "', "#define N 4", '__kernel void fill() {}")' },
  { "lisp", "#|", "kernel void fill() {}", "|#" },
  { "lisp", "" },
}) do
  t.open(index .. ".cl", vim.list_slice(case, 2))
  assert(vim.bo.filetype == case[1], vim.bo.filetype .. " for " .. vim.inspect(case))
end
vim.filetype.add({ extension = { cl = "opencl" } })
t.open("empty.cl", {})
t.expect_equal(vim.bo.filetype, "opencl")
t.expect_equal(vim.filetype.match({ filename = "unopened.cl" }), "opencl")

-- Plugin managers write tags only for a doc folder at the top of a repository, so they are committed.
local doc = vim.fn.tempname()
vim.fn.mkdir(doc)
assert(vim.uv.fs_copyfile(t.plugin .. "/doc/cudals.txt", doc .. "/cudals.txt"))
vim.cmd.helptags(vim.fn.fnameescape(doc))
t.expect_equal(vim.fn.readfile(t.plugin .. "/doc/tags"), vim.fn.readfile(doc .. "/tags"))

vim.lsp.config("cudals", { cmd = { "cudals" } })
t.open("patient.cu", t.faulty)
local report = t.health()
t.expect_in(report, "The client is not enabled")
t.expect_in(report, "The server is " .. vim.fn.exepath("cudals"))
assert(report:find("Nothing is missing.*file +[^\n]*patient%.cu.*toolkit +CUDA"), report)

t.open("cudals.yaml", { "toolkit: no-such-folder" })
t.open("other.cu", t.faulty)
t.expect_in(t.health(), "It would not be checked in full")

vim.lsp.config("cudals", { cmd = { "no-such-server" } })
report = t.health()
t.expect_in(report, "The server `no-such-server` was not found")
t.expect_in(report, "/scripts/build")
print("Neovim plugin passed\n")
