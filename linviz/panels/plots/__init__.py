"""The smaller panels below the two spaces."""
