"""The binding rules of the tree-sitter languages with braces. They get proposals, not edits."""
