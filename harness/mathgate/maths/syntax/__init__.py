"""Text to tree: one parser for LaTeX, plain text, Unicode and Python spellings."""
