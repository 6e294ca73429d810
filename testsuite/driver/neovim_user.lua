-- Uses the file that Neovim has open as a person would, and writes what was seen to seen.json.

local seen = {}

local function wait(condition)
    assert(vim.wait(300000, condition, 10), 'nothing came')
end

local function warnings()
    return vim.diagnostic.get(0)
end

local function under(line, column)
    return vim.fn.getline(line):sub(column + 1):match('^[%w_]+')
end

local function floating_text()
    for _, window in ipairs(vim.api.nvim_list_wins()) do
        if vim.api.nvim_win_get_config(window).relative ~= '' then
            local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, true)
            vim.api.nvim_win_close(window, true)
            return table.concat(lines, '\n')
        end
    end
end

local function use()
    vim.fn.search('MPI_Recv')
    local receive = vim.api.nvim_win_get_cursor(0)
    wait(function()
        local clients = (vim.lsp.get_clients or vim.lsp.get_active_clients)()
        return clients[1] and clients[1].initialized
    end)
    vim.lsp.buf.hover()
    wait(function()
        seen.hover = floating_text()
        return seen.hover ~= nil
    end)
    seen.warnings_as_saved = #warnings()

    -- The saved file sends with MPI_Bsend, which does not wait.
    vim.fn.search('MPI_Bsend')
    local send = vim.api.nvim_win_get_cursor(0)
    vim.api.nvim_buf_set_text(0, send[1] - 1, send[2] + 4, send[1] - 1, send[2] + 6, { 'S' })
    wait(function() return #warnings() > 0 end)
    local warning = warnings()[1]
    seen.warning = { warning.lnum + 1, under(warning.lnum + 1, warning.col) }
    vim.diagnostic.open_float()
    seen.message = floating_text()

    vim.lsp.buf.definition()
    wait(function() return vim.fn.line('.') == receive[1] end)
    seen.definition = under('.', vim.fn.col('.') - 1)

    vim.api.nvim_win_set_cursor(0, send)
    vim.ui.select = function(choices, _, choose) choose(choices[1], 1) end
    vim.lsp.buf.code_action()
    wait(function() return #warnings() == 0 end)
    vim.cmd('silent write')
end

vim.schedule(function()
    local is_done, failure = xpcall(use, debug.traceback)
    seen.failure = not is_done and failure or nil
    vim.fn.writefile({ vim.json.encode(seen) }, 'seen.json')
    vim.cmd('qall!')
end)
