"""The language server. Only this package uses LSP."""
