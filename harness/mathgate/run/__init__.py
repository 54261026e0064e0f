"""A run: loading its suites, asking ahead, storing replies, and making reports again from stored ones."""
