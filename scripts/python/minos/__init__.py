"""A referee for maze-programming contests."""
