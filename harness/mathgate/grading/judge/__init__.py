"""What a model is asked where mathematics cannot decide, and how its reply is read."""
