"""What a method sees of a face."""
