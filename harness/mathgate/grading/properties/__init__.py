"""What an answer must be besides equal to the gold."""
