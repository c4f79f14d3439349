"""Simulated switches and a real Ironic. Nothing here imports the collection: the lab judges it."""
