-- Starts `spmd lsp` for C and C++ buffers. Copy this file to ~/.config/nvim/plugin/.
-- It needs Neovim 0.7 or later, and no plugin. To pass options, set this in init.lua:
--
--     vim.g.spmd_command = { 'spmd', 'lsp', '--spmd-np=4' }

local filetypes = { 'c', 'cpp' }

-- Before 0.12, Neovim asks for related information and never shows it. Without that wish, the
-- server puts the notes into the message.
local capabilities = vim.lsp.protocol.make_client_capabilities()
capabilities.textDocument.publishDiagnostics.relatedInformation = vim.fn.has('nvim-0.12') == 1

-- There is no root folder: one server finds the compile commands of every file.
local server = {
    name = 'spmd',
    cmd = vim.g.spmd_command or { 'spmd', 'lsp' },
    filetypes = filetypes,
    capabilities = capabilities,
}

if vim.lsp.enable then
    vim.lsp.config('spmd', server)
    vim.lsp.enable('spmd')
    return
end

local client
vim.api.nvim_create_autocmd('FileType', {
    group = vim.api.nvim_create_augroup('spmd', {}),
    pattern = filetypes,
    callback = function(event)
        if not client or vim.lsp.client_is_stopped(client) then
            client = vim.lsp.start_client(server)
        end
        if client then
            vim.lsp.buf_attach_client(event.buf, client)
        end
    end,
})
