ruleset: mneme
name: Stored
description: A scenario that uses every key.
round_limit: 12
range: short
house_rules:
  surrender_when_disarmed: false
  single_roll_dodge: true
  assistant_bonus: false
  penalty_counts_passengers: false
  group_initiative: true
setting: {jump_limit: 30}
sides:
  - name: Ours
    ships:
      - {ship: mneme-ship-1.yaml, at: [-3, 1], start: {dark: true, ambush: 2}}
      - {ship: {based_on: fighter, armor: 2}, name: Gnat, count: 2, arrives: 3, grade: elite}
    crew: {default: mneme-doctrine-1.yaml, pilot: pirate}
    grade: veteran
    objective: capture
  - name: Theirs
random:
  groups: [[[raider], [corvette, fighter]]]
  grades: [green, regular]
  ranges: [close, 12]
  scatter: 2
  objectives: [[capture, escape], [hold, defeat]]
