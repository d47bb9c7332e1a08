ruleset: d20
name: Destroyer
description: A light warship with nuclear missiles.
type: light
size: colossal
length: 450
hit_dice: 80
armor: vanadium
engine: fusion-torch
sensors: class-ii
targeting: standard
defenses:
  - improved-autopilot
  - improved-damage-control
  - magnetic-field
  - point-defense
  - radiation-shielding
  - self-destruct
comms: [laser-transceiver, radio-transceiver]
grappling: [grapplers]
weapons:
  - {weapon: heavy-neutron-gun, linked: 4}
  - {weapon: nuclear-missile, linked: 2, missiles: 8}
  - needle-driver
chaff: 16
decoys: 4
crew: 80
grade: expert
printed: {speed: 6}  # where the stat block departs from the formulas
