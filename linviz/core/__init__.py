"""The mathematics, free of Qt and of files."""
