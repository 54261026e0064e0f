"""Tree to value: exactly where possible, and otherwise as balls that bound their own error."""
