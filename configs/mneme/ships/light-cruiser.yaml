# Open Game Content; see licences/NOTICE.md.
ruleset: mneme
name: Light Cruiser
description: A warship built around a particle bay. It carries 4 fighters and a boat.
tons: 1000
armor: {rating: 11, material: crystaliron}
stealth: true
thrust: 3
jump: 2
drives: {jump: H, maneuver: L, power_plant: L}
electronics: advanced
computer: 3
fuel: 344
cargo: 53
mounts:
  - {count: 1, weapons: [particle bay]}
  - {count: 3, weapons: [missile, missile, missile]}
  - {count: 6, weapons: [beam laser, beam laser, beam laser]}
ammunition: {smart: 540}
crew:
  captain: 2
  pilot: 1
  navcomm: 1
  engineer: 4
  gunner: 10
  craft_pilot: 5
  marine: 20
