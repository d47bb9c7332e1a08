ruleset: d20
name: Corvette
description: The smallest of the light warships.
type: light
size: colossal
length: 320
hit_dice: 40
armor: vanadium
engine: ion-engine
sensors: class-iii
targeting: standard
defenses: [improved-damage-control, magnetic-field, point-defense, radiation-shielding]
comms: [laser-transceiver, radio-transceiver]
grappling: [grapplers]
weapons:
  - {weapon: fusion-beam, linked: 2}
  - {weapon: che-missile, linked: 2, missiles: 8}
crew: 16
grade: trained
