"""The engine of holdform. Nothing here is public."""
