-- Uses izri as someone in Neovim would, and prints what was seen as JSON. The set-up is the one in docs/editors.md.
local function await(what, condition)
  assert(vim.wait(30000, condition, 20), 'Timed out waiting for ' .. what)
end

local function codes(buffer)
  local diagnostics = vim.diagnostic.get(buffer)
  table.sort(diagnostics, function(a, b) return a.lnum < b.lnum end)
  return vim.tbl_map(function(one) return (one.lnum + 1) .. ' ' .. one.code end, diagnostics)
end

local seen = {}
vim.cmd.edit('src/cart.ts')
local cart = vim.api.nvim_get_current_buf()
await('diagnostics', function() return #codes(cart) > 0 end)
seen.opened = codes(cart)

vim.api.nvim_win_set_cursor(0, { 1, 25 })
vim.lsp.buf.hover()
await('the hover', function() return vim.b[cart].lsp_floating_preview ~= nil end)
seen.hover = table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(vim.b[cart].lsp_floating_preview), 0, -1, true), '\n')

vim.api.nvim_win_set_cursor(0, { 4, 11 })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
await('the quick fix', function() return #codes(cart) == 3 end)
seen.fixed = vim.api.nvim_buf_get_lines(cart, 3, 4, true)[1]

vim.cmd.split('src/tax.ts')
vim.api.nvim_buf_set_lines(0, 1, 2, true, {})
await('the other buffer', function() return #codes(cart) == 4 end)
seen.afterUnsavedEdit = codes(cart)

vim.fn.writefile({ 'SHOP_CURRENCYS=' }, '.env.example')
await('the change on disk', function() return #codes(cart) == 3 end)
seen.afterChangeOnDisk = codes(cart)

io.stdout:write(vim.json.encode(seen))
