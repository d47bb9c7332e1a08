# Open Game Content; see licences/NOTICE.md.
ruleset: mneme
name: Frontier Trader
description: A cargo ship with short-ranged lasers and sand.
tons: 300
armor: {rating: 2, material: titanium steel}
thrust: 2
jump: 1
drives: {jump: B, maneuver: C, power_plant: C}
electronics: basic civilian
computer: 2
fuel: 42
cargo: 75
mounts:
  - {count: 2, weapons: [pulse laser, pulse laser, pulse laser]}
  - {count: 1, weapons: [sandcaster, sandcaster, sandcaster]}
ammunition: {sand: 100}
crew:
  pilot: 1
  navcomm: 1
  engineer: 1
  gunner: 3
  support: 2
