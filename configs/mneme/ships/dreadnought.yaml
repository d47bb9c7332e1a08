# Open Game Content; see licences/NOTICE.md.
ruleset: mneme
name: Dreadnought
description: A capital ship. It carries 20 fighters and 2 cutters.
tons: 5000
armor: {rating: 14, material: bonded superdense}
stealth: true
thrust: 2
jump: 2
drives: {jump: Z, maneuver: Z, power_plant: Z}
electronics: very advanced
computer: 6
fuel: 1096
cargo: 412
meson_screens: 1
nuclear_dampers: 1
mounts:
  - {count: 10, weapons: [fusion gun]}
  - {count: 5, weapons: [missile bay]}
  - {count: 35, weapons: [beam laser, beam laser, beam laser]}
ammunition: {smart: 3600}
crew:
  captain: 2
  pilot: 1
  navcomm: 4
  engineer: 4
  gunner: 73
  craft_pilot: 22
  marine: 60
  support: 57
