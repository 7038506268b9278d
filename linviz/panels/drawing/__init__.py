"""What pictures are made of, free of any toolkit: shapes, axes, colours and the measuring of text."""
