"""The functions that mathgate knows: their spellings in `table`, and their values."""
