ruleset: d20
name: Fast Freighter
description: An armed hauler of small, valuable cargoes.
type: ultralight
size: colossal
length: 110
hit_dice: 16
armor: polymeric
engine: ion-engine
sensors: class-ii
targeting: standard
defenses: [damage-control, magnetic-field, radiation-shielding, sensor-jammer]
comms: [laser-transceiver, radio-transceiver]
grappling: [grapplers]
weapons:
  - {weapon: heavy-laser, linked: 2}
  - {weapon: rail-cannon, linked: 2}
crew: 4
grade: trained
