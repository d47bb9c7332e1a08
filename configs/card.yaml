# The words that every ruleset's printed cards share. See docs/cards.md for the keys.
tests:
  must_escape: [our aim is to escape, our aim is not to escape]
  must_capture: [our aim is to capture, our aim is not to capture]
  must_hold: [our aim is to hold out, our aim is not to hold out]
  enemies: [we know of an enemy, we know of no enemy]
  enemies > 1: [we face several enemies, we face no more than one enemy]
  allies: [we have an ally in the fight, we are alone]
  round = 1: [it is round 1, it is after round 1]
  round <= N: [it is round N or earlier, it is after round N, 3, 5, 10, 20]
