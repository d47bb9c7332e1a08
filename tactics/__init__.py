"""Measuring crews and scenarios by playing many battles."""
