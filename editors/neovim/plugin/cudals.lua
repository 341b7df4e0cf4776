-- A pattern goes before the extension, and leaves whatever it does not claim to the rule that .cl already has.
vim.filetype.add({
  pattern = {
    [".*%.cl"] = function(_, buffer)
      return buffer and buffer > 0 and require("cudals.opencl").is_in(buffer) and "opencl" or nil
    end,
  },
})

-- A colour and two styles, so that a __host__ __device__ function shows both of its modifiers.
local function define_highlights()
  vim.api.nvim_set_hl(0, "@lsp.mod.host", { default = true, link = "Identifier" })
  vim.api.nvim_set_hl(0, "@lsp.mod.device", { default = true, italic = true })
  vim.api.nvim_set_hl(0, "@lsp.mod.kernel", { default = true, bold = true })
end

define_highlights()
vim.api.nvim_create_autocmd("ColorScheme", {
  group = vim.api.nvim_create_augroup("cudals", {}),
  callback = define_highlights,
})
