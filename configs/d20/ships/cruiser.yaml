ruleset: d20
name: Cruiser
description: A mediumweight warship and minelayer.
type: mediumweight
size: colossal
length: 720
hit_dice: 200
armor: vanadium
engine: fusion-torch
sensors: class-iii
targeting: standard
defenses:
  - improved-damage-control
  - magnetic-field
  - point-defense
  - radiation-shielding
  - self-destruct
comms: [laser-transceiver, radio-transceiver]
grappling: [grapplers]
weapons:
  - {weapon: fusion-beam, battery: 4}
  - {weapon: che-missile, battery: 3, missiles: 24}
mines: {kind: fusion-mine, count: 36, defenses: [magnetic-field, stealth-screen]}
chaff: 8
decoys: 8
crew: 120
grade: trained
printed: {grade: trained, initiative: 6, speed: 6}  # where the stat block departs from the formulas
