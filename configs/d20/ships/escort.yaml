ruleset: d20
name: Escort
description: A patrol gunship that guards merchants and outposts.
type: ultralight
size: colossal
length: 180
hit_dice: 20
armor: vanadium
engine: ion-engine
sensors: class-iii
targeting: standard
defenses: [damage-control, magnetic-field, point-defense, radiation-shielding, sensor-jammer]
comms: [laser-transceiver, radio-transceiver]
grappling: [grapplers]
weapons:
  - {weapon: heavy-neutron-gun, linked: 2}
  - {weapon: rail-cannon, linked: 2}
  - {weapon: che-missile, missiles: 8}
crew: 8
grade: trained
printed: {speed: 6}  # where the stat block departs from the formulas
