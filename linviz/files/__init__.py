"""Reading and writing: tables, built-in data, scene files and CSV."""
