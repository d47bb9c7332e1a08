ruleset: mneme
stations:
  captain:
    - inspire
    - {order: coordinate, target: gunner}
    - {order: sensor-targeting}
  navcomm:
    - sensor-lock
    - break-lock
    - jam
    - sensor-targeting
  engineer:
    - {order: damage-control, target: sensors}
    - {order: optimize, target: gunner}
  pilot:
    - {when: sensor_damage >= 3, order: dock}
    - burn-to-short
    - prepare-bonus
    - prepare
  gunner:
    - focus
    - attack
  passenger:
    - board
