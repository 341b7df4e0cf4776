---@type vim.lsp.Config
return {
  cmd = { require("cudals.server").program() },
  -- Headers count as C or C++. The server decides which of those files it checks.
  filetypes = { "cuda", "opencl", "cpp", "c" },
  root_markers = { "compile_commands.json", ".git" },
}
