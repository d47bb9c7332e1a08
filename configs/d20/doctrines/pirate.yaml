ruleset: d20
description: >
  Jams its prey, wears the weakest ship down, then grapples and boards it. Runs when the
  fight turns.
stations:
  commander:
    - {when: holding, order: aid, target: pilot, because: the prize must not slip away}
    - {when: enemy_may_call, order: aid, target: sensor-operator, because: keep them off the air}
    - {order: aid, target: gunner, because: soften them up}
  passenger:
    - {when: inspired <= 1, order: inspire, target: gunner, because: the gunner can use a speech}
    - {order: repel-boarders, because: they have hold of us}
    - {order: coordinate, target: gunner, because: a little direction helps the guns}
  sensor operator:
    - {order: jam, because: nobody must hear them call}
    - {order: call-for-help, because: the rest of the band will want a share}
    - {when: holding, order: aid-pilot, because: the prize must not slip away}
    - {order: aid-gunner, because: soften them up}
  copilot:
    - {when: copilot_is_operator, order: pass, because: the sensors take both actions}
    - {when: held, order: aid-pilot, because: we have to break free}
    - {when: holding, order: aid-pilot, because: we have to keep hold}
    - {order: aid-pilot, because: there may be close flying to do}
  pilot:
    - {when: must_escape, order: escape, because: we cannot run while they hold us}
    - {when: must_escape, order: jump, because: we can jump clear}
    - {order: board, because: a whole ship is worth more than a wreck}
    - {order: escape, because: they may board us}
    - {when: health < 20 and nearest.lead < 0 and not must_hold, order: jump,
       because: no prize is worth dying for}
    - {when: must_escape, order: retreat, because: we keep our distance until we can jump}
    - {when: target.health < 50 and target.boarding_edge >= 0, order: tractor, target: weakest,
       because: it is ripe for boarding}
    - {when: target.health < 50 and target.boarding_edge >= 0, order: grapple, target: weakest,
       because: it is ripe for boarding}
    - {when: nearest.past_long > 24, order: surge-toward, because: the prey is getting away}
    - {when: [expected_damage == 0, guns > 0, nearest.past_long <= 0, not must_escape],
       order: close-in, because: something is in the way of our guns}
    - {when: nearest.past_close > 0, order: engage, target: weakest,
       because: it is the easiest prey}
  gunner:
    - {when: disabled, order: pass, because: a shot would break us apart}
    - {when: guns == 1, order: fire-twice, target: weakest, because: it is the easiest prey}
    - {when: not target.crowded, order: fire, target: weakest, because: it is the easiest prey}
    - {order: fire, target: nearest, because: it is in the way}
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
