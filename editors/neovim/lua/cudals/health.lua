local M = {}

local time_limit_ms = 20000

--- The file that :checkhealth was called from, if cudals serves its type, or else the current folder.
---@param config vim.lsp.Config
---@return string
local function patient(config)
  local buffer = vim.fn.bufnr("#")
  if buffer > 0 and vim.list_contains(config.filetypes or {}, vim.bo[buffer].filetype) then
    local file = vim.api.nvim_buf_get_name(buffer)
    if vim.fn.filereadable(file) == 1 then
      return file
    end
  end
  return vim.fn.getcwd()
end

---@param program string
---@param path string
local function report_doctor(program, path)
  vim.health.start("cudals doctor")
  local started, process = pcall(vim.system, { program, "doctor", path }, { text = true })
  if not started then
    vim.health.error("The server does not start: " .. tostring(process))
    return
  end
  local result = process:wait(time_limit_ms)
  local output = vim.trim((result.stdout or "") .. (result.stderr or ""))
  if result.code == 0 and result.signal == 0 then
    vim.health.ok("Nothing is missing\n" .. output)
  elseif result.code == 2 then
    vim.health.warn("It would not be checked in full\n" .. output)
  else
    vim.health.error(("It failed with code %d and signal %d\n%s"):format(result.code, result.signal, output))
  end
end

function M.check()
  vim.health.start("Set-up")
  if vim.fn.has("nvim-0.11") == 0 then
    vim.health.error("Neovim 0.11 or later is needed")
    return
  end
  -- Neovim 0.11.0 and 0.11.1 cannot tell.
  if vim.lsp.is_enabled and not vim.lsp.is_enabled("cudals") then
    vim.health.warn("The client is not enabled", 'Call vim.lsp.enable("cudals")')
  end

  local config = assert(vim.lsp.config.cudals)
  local command = config.cmd
  if type(command) ~= "table" then
    vim.health.info("`cmd` is a function, so the server is not examined")
    return
  end
  local program = vim.fn.exepath(command[1])
  if program == "" then
    vim.health.error(("The server `%s` was not found"):format(command[1]), {
      ("Run %s/scripts/build in a terminal, or put cudals on PATH"):format(require("cudals.server").checkout),
      "Then restart Neovim",
    })
    return
  end
  vim.health.ok("The server is " .. program)
  report_doctor(program, patient(config))
end

return M
