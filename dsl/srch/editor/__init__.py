"""srch in the editor: the language server and syntax highlighting."""
