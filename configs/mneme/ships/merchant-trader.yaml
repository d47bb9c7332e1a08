# Open Game Content; see licences/NOTICE.md.
ruleset: mneme
name: Merchant Trader
description: A slow, unarmed cargo ship.
tons: 200
armor: {rating: 2, material: titanium steel}
thrust: 1
jump: 1
drives: {jump: A, maneuver: A, power_plant: A}
electronics: basic civilian
computer: 2
fuel: 24
cargo: 85
crew:
  pilot: 1
  navcomm: 1
  engineer: 1
