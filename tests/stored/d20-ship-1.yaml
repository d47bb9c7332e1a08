ruleset: d20
name: Keepsake
description: A ship that uses every key.
type: mediumweight
size: colossal
length: 900
hit_dice: 150
armor: vanadium
engine: fusion-torch
sensors: class-iv
targeting: improved
achilles: true
defenses: [advanced-damage-control, repair-drones, medium-fortification, point-defense]
comms: [laser-transceiver]
grappling: [grapplers, tractor-beam]
weapons:
  - {weapon: fusion-beam, battery: 3}
  - {weapon: che-missile, linked: 2, missiles: 10}
  - laser
mines: {kind: fusion-mine, count: 4, defenses: stealth-screen}
chaff: 3
decoys: 2
crew: 90
grade: expert
passengers: 12
people:
  - name: Zoë
    station: copilot
    also: [gunner]
    location: command deck
    skills: {pilot: 9, computer-use: 4}
    feats: [starship-operation]
    dexterity: 3
    intelligence: 1
    charisma: 2
    base_attack: 6
    class_defense: 4
    save: 5
    talents: [coordinate]
    charismatic_level: 4
printed:
  {grade: expert, defense: 12, flat_footed_defense: 9, autopilot_defense: 7, initiative: 5,
   grapple: 16, speed: 7}
