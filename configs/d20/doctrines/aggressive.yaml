ruleset: d20
description: >
  Closes to point-blank range, fires everything at the nearest enemy, and rams when it can
  take the blow.
stations:
  commander:
    - {when: inspired <= 1, order: inspire, target: gunner, because: time for a fighting speech}
    - {order: aid, target: gunner, because: hit them harder}
  passenger:
    - {order: inspire, target: gunner, because: time for a fighting speech}
    - {order: coordinate, target: gunner, because: keep the guns firing}
  sensor operator:
    - {order: call-for-help, because: there is enough fight for everyone}
    - {order: aid-gunner, because: hit them harder}
  copilot:
    - {when: not copilot_is_operator, order: aid-pilot, because: we may get a chance to ram}
  pilot:
    - {when: must_escape, order: escape, because: we cannot run while they hold us}
    - {when: must_escape, order: jump, because: we can jump clear}
    - {when: must_capture, order: board, because: we want the ship whole}
    - {order: escape, because: we cannot fight while they hold us}
    - {when: must_capture and target.health < 40, order: grapple, because: we want the ship whole}
    - {when: target.ram_risk < 90 and target.lead > 20 and not must_capture, order: ram,
       because: we can take the blow and they cannot}
    - {when: guns == 0 and not must_hold, order: ram, because: the ship is our only weapon}
    - {when: nearest.past_long > 24, order: surge-toward, because: they are too far off to hit}
    - {when: nearest.range > 1, order: close-in, target: nearest, because: get in their faces}
  gunner:
    - {when: guns == 1, order: fire-twice, target: nearest, because: it is right in front of us}
    - {order: fire, target: nearest, because: it is right in front of us}
  engineer:
    - {when: repair >= 9, order: jury-rig, target: weapons, because: we need every gun}
    - {when: repair >= 9, order: jury-rig, target: sensors, because: we are firing blind}
    - {order: damage-control, because: the hull is damaged}
  systems engineer:
    - {order: jury-rig, because: it is their department}
