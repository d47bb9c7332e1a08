"""Training crews with Stable-Baselines3: the only code that needs torch."""
