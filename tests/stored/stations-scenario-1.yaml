ruleset: stations
name: Stored
description: A scenario that uses every key of this ruleset.
round_limit: 12
range: long
house_rules:
  {forward_charge: double, one_use_leadership: true, leap_turns: 2, surrender_demands: false,
   cripple_prizes: false}
setting: {escape_range: 80}
things:
  - {kind: dense, at: [10, 4], radius: 2}
sides:
  - name: Ours
    ships:
      - {ship: stations-ship-1.yaml, at: [-3, 1], start: {depowered: true, tubes_loaded: true}}
      - {ship: {based_on: gnat, armor_class: 12}, name: Gnat, count: 2, arrives: 3}
    crew: {default: stations-doctrine-1.yaml, helm: pirate}
    objective: capture
  - {name: Theirs, ships: [warden], grade: elite, objective: escape}
