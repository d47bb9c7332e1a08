ruleset: d20
name: Fighter
description: A single-seat craft for fighting other small ships.
type: ultralight
size: gargantuan
length: 36
hit_dice: 8
armor: polymeric
engine: ion-engine
sensors: class-iii
targeting: standard
defenses: [damage-control, sensor-jammer]
comms: [laser-transceiver, radio-transceiver]
weapons:
  - {weapon: fusion-beam, linked: 2}
crew: 1
grade: ace
printed: {autopilot_defense: 6, grapple: 8}  # where the stat block departs from the formulas
