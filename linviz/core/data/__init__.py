"""Tables, and their chosen columns made ready for fitting."""
