---@type vim.lsp.Config
return {
  cmd = { "cudals" },
  -- Headers count as C or C++. The server has nothing to say about those that no CUDA unit includes.
  filetypes = { "cuda", "cpp", "c" },
  root_markers = { "compile_commands.json", ".git" },
}
