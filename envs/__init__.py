"""The game: the engine, the rulesets and the Gymnasium adapters."""
