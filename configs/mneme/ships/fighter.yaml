# Open Game Content; see licences/NOTICE.md.
ruleset: mneme
name: Fighter
description: A single-seat attack craft.
tons: 10
thrust: 6
drives: {maneuver: 1.5, power_plant: 4.5}  # sC and sL, in tons
electronics: standard
computer: 1
fuel: 1.5
mounts:
  - {housing: fixed, weapons: [pulse laser]}
crew:
  pilot: 1
