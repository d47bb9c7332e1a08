ruleset: d20
name: Stored
description: A scenario that uses every key of this ruleset.
round_limit: 12
range: 20
house_rules: {critical_table: true, ship_actions_only: true, average_damage: true}
setting:
  {jump_round: 5, edge: 60, help_delay: 2, distant_help: true, unmanned_relay: true,
   vast_distance: 50, interference: 5, radiation: 10}
things:
  - {kind: asteroid, size: huge, at: [10, 4]}
sides:
  - name: Ours
    ships:
      - {ship: d20-ship-1.yaml, at: [-3, 1], start: {damaged: [sensors], surprised: true}}
      - {ship: {based_on: fighter, achilles: true}, name: Gnat, count: 2, arrives: on-call}
    crew: {default: d20-doctrine-1.yaml, pilot: pirate}
    objective: capture
  - {name: Theirs, ships: [destroyer], grade: expert, objective: escape}
