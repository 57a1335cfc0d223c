-- Starts `npc lsp` in Neovim. `vim.g.npc_command` names the program, and `false` starts none.

local command = vim.g.npc_command
if command == nil then
  command = 'npc'
end
if not command or vim.fn.executable(command) == 0 then
  return
end

local config = { name = 'npc', cmd = { command, 'lsp' }, root_dir = vim.fn.getcwd() }
if vim.lsp.start then
  vim.lsp.start(config)
  return
end

-- Before 0.8, Neovim neither shares a server between buffers nor sets up completion.
vim.g.npc_client = vim.g.npc_client or vim.lsp.start_client(config)
vim.lsp.buf_attach_client(0, vim.g.npc_client)
vim.bo.omnifunc = 'v:lua.vim.lsp.omnifunc'
vim.bo.tagfunc = 'v:lua.vim.lsp.tagfunc'
