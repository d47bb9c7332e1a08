"""Data only: ships, scenarios, doctrines and training recipes."""
