-- Opens a.py, saves the text of new.txt into it, and prints the diagnostics as JSON.
local server, expected = arg[1], tonumber(arg[2])
vim.lsp.config("smellgauge", { cmd = { server, "serve" }, filetypes = { "python" }, root_markers = { ".git" } })
vim.lsp.enable("smellgauge")
vim.cmd.edit("a.py")
assert(vim.wait(20000, function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end))
vim.api.nvim_buf_set_lines(0, 0, -1, false, vim.fn.readfile("new.txt"))
vim.cmd("silent write")
vim.wait(20000, function() return #vim.diagnostic.get(0) == expected end)
io.stdout:write(vim.json.encode(vim.tbl_map(function(each)
  return { each.lnum + 1, each.col + 1, each.code, each.message }
end, vim.diagnostic.get(0))))
os.exit(0)
