# Open Game Content; see licences/NOTICE.md.
ruleset: mneme
name: System Defense Boat
description: A fast warship with no jump drive.
tons: 400
armor: {rating: 8, material: titanium steel}
thrust: 6
drives: {maneuver: M, power_plant: M}
electronics: basic civilian
computer: 2
fuel: 48
cargo: 109
mounts:
  - {count: 2, weapons: [missile, missile, missile]}
  - {count: 2, weapons: [beam laser, beam laser, beam laser]}
ammunition: {smart: 360}
crew:
  captain: 1
  pilot: 1
  engineer: 2
  gunner: 4
  marine: 10
