ruleset: stations
name: Keepsake
description: A ship that uses every key.
size: large
hit_points: 120
armor_class: 15
speed: 400 ft.
dexterity: +1
constitution: +3
proficiency_bonus: +3
shock_threshold: 25
shield: old screen
caster_level: 5
leap_drive: true
preferred_range: 1,200
command_station: true
computer_station: false
bays:
  - old cannon
  - tube: {old seeker: 3, flare: 2}
  - {weapon: light blaster}
cockpit: gunner 3
uncrewed: [shield]
beside_engine: [engine, gunner 1]
crew:
  grade: veteran
  people:
    - name: Zoë
      station: helm
      scores: {dex: 17}
      modifiers: {wisdom: -1}
      proficiency_bonus: 4
      proficiencies: [void vehicles]
      hit_points: 44
      caster_level: 3
equipment:
  weapons:
    old cannon: {damage: 2d6 + 1 fire, range: 800/1600, recharge: 2, disabling_dc: 12, focusing: true}
  ammunition:
    old seeker: {kind: seeker, damage: 5d6 force, range: 1500, load: 2, load_ability: wis, save_dc: 13}
  shields:
    old screen: {points: 18, recovery: 4, type: fire}
