"""Distilling a crew into a card to print."""
