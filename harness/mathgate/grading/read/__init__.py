"""From the text of a gold or a claim to a typed value."""
