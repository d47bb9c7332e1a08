# Open Game Content; see licences/NOTICE.md.
ruleset: mneme
name: Patrol Frigate
description: A slower cousin of the corvette. It carries 2 fighters.
tons: 300
armor: {rating: 8, material: crystaliron}
stealth: true
thrust: 4
jump: 2
drives: {jump: C, maneuver: F, power_plant: F}
electronics: advanced
computer: 3
fuel: 84
cargo: 23
mounts:
  - {count: 2, weapons: [missile, missile, missile]}
  - {count: 1, weapons: [beam laser, beam laser, beam laser]}
ammunition: {smart: 120}
crew:
  captain: 1
  pilot: 1
  navcomm: 1
  engineer: 2
  gunner: 3
  craft_pilot: 2
  marine: 10
