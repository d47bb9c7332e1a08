# Open Game Content; see licences/NOTICE.md.
ruleset: mneme
name: Destroyer
description: A heavily armored escort. It carries a boat.
tons: 800
armor: {rating: 11, material: crystaliron}
stealth: true
thrust: 4
jump: 2
drives: {jump: D, maneuver: M, power_plant: M}
electronics: advanced
computer: 3
fuel: 368
cargo: 50.5
mounts:
  - {count: 2, weapons: [missile, missile, missile]}
  - {count: 6, weapons: [beam laser, beam laser, beam laser]}
ammunition: {smart: 360}
crew:
  captain: 1
  pilot: 1
  navcomm: 1
  engineer: 3
  gunner: 8
  craft_pilot: 1
  marine: 10
  total: 23  # as printed, which is not the sum of the printed list
