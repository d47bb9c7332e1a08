# Open Game Content; see licences/NOTICE.md.
ruleset: mneme
name: Raider
description: A pirate's ship, all lasers. It carries 2 fighters and a boat.
tons: 600
armor: {rating: 8, material: titanium steel}
thrust: 4
jump: 1
drives: {jump: D, maneuver: M, power_plant: M}  # Our ruling: the printed jump and maneuver letters are swapped
electronics: basic civilian
computer: 2
fuel: 108
cargo: 125
mounts:
  - {count: 6, weapons: [beam laser, beam laser, beam laser]}
crew:
  captain: 1
  pilot: 1
  navcomm: 1
  engineer: 2
  gunner: 6
  craft_pilot: 2
  marine: 10
  total: 24  # as printed, which is not the sum of the printed list
