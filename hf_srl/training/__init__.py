"""Training from a recipe, and exporting the result."""
