# Open Game Content; see licences/NOTICE.md.
ruleset: mneme
name: Courier
description: A small, quick, unarmed messenger.
tons: 100
armor: {rating: 2, material: titanium steel}
thrust: 4
jump: 2
drives: {jump: A, maneuver: B, power_plant: B}
electronics: basic civilian
computer: 2
fuel: 28
cargo: 16
crew:
  pilot: 1
  navcomm: 1
  engineer: 1
