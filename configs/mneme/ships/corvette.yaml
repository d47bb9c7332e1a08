# Open Game Content; see licences/NOTICE.md.
ruleset: mneme
name: Corvette
description: A fast, stealthy missile ship.
tons: 300
armor: {rating: 8, material: crystaliron}
stealth: true
thrust: 6
jump: 2
drives: {jump: C, maneuver: J, power_plant: J}
electronics: advanced
computer: 3
fuel: 96
cargo: 25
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
  marine: 10
