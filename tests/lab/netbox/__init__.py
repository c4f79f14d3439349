"""A real NetBox on loopback, from its makers' package."""
