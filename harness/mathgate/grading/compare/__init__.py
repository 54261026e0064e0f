"""Whether two trees are the same mathematics."""
