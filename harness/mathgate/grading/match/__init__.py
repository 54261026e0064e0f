"""Whether a claim gives the gold: one matcher for each type of value."""
