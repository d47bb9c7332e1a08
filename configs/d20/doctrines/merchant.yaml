ruleset: d20
description: >
  Calls for help, keeps its distance and fires back. Jumps away as soon as it can if it has
  to escape, and otherwise once it is badly hurt.
stations:
  commander:
    - {when: help_on_call, order: aid, target: sensor-operator, because: the call must get out}
    - {when: held, order: aid, target: pilot, because: we have to break free}
    - {order: aid, target: engineer, because: the cargo needs a hull around it}
    - {order: aid, target: gunner, because: it may put them off}
  passenger:
    - {order: repel-boarders, because: they have hold of us}
    - {order: coordinate, target: engineer, because: the cargo needs a hull around it}
  sensor operator:
    - {when: has_operator and not jammed, order: call-scrambled,
       because: they need not know that help is coming}
    - {order: call-for-help, because: we are no warship}
    - {when: held, order: aid-pilot, because: we have to break free}
    - {order: aid-gunner, because: it may put them off}
  copilot:
    - {when: copilot_is_operator, order: pass, because: the sensors take both actions}
    - {when: held, order: aid-pilot, because: we have to break free}
    - {when: holding, order: aid-pilot, because: we have to keep hold}
    - {order: aid-pilot, because: there may be close flying to do}
  pilot:
    - {when: must_escape, order: escape, because: we cannot run while they hold us}
    - {when: must_escape, order: jump, because: we can jump clear}
    - {order: escape, because: they may board us}
    - {when: must_capture, order: board, because: salvage pays}
    - {when: health < 35 and not must_hold, order: jump, because: no cargo is worth dying for}
    - {when: must_capture and target.health < 25, order: grapple, because: salvage pays}
    - {when: guns == 0, order: total-defense, because: we have nothing to fire}
    - {when: nearest.range <= 1 and nearest.point_defense, order: shift-away,
       because: a real move would provoke its point defense}
    - {when: must_escape and nearest.lead < 20, order: retreat,
       because: we keep our distance until we can jump}
    - {when: must_hold and edge > 20 and nearest.lead < 20, order: retreat,
       because: we are playing for time}
    - {when: nearest.past_long < 0, order: stand-off, target: nearest,
       because: we keep them at arm's length}
    - {when: nearest.past_long > 0, order: stand-off, target: nearest,
       because: if we must fight our guns have to reach}
  gunner:
    - {when: disabled, order: pass, because: a shot would break us apart}
    - {when: guns == 1, order: fire-twice, target: nearest, because: it is chasing us}
    - {order: fire, target: nearest, because: it is chasing us}
  engineer:
    - {when: disabled, order: damage-control, because: one hit point gets us going}
    - {when: repair >= 7, order: jury-rig, target: sensors, because: we are firing blind}
    - {when: repair >= 9, order: jury-rig, target: weapons, because: a gun is out}
    - {when: repair >= 9, order: jury-rig, target: targeting, because: the guns are off their aim}
    - {when: repair >= 9, order: jury-rig, target: defenses, because: a defense is down}
    - {when: repair >= 12, order: jury-rig, target: engines, because: the engines are limping}
    - {when: speed == 0 and repair >= 5, order: jury-rig, target: engines, because: we are adrift}
    - {when: repair >= 9 and health > 90 and has_engineer, order: jury-rig,
       because: the hull can wait}
    - {order: damage-control, because: the hull is damaged}
  systems engineer:
    - {order: jury-rig, because: it is their department}
