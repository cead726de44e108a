format: 1
nodes:
  hub: {kind: hub}
  hub-out: {kind: output, type: float}
  constant: {kind: constant}
  constant-out: {kind: output, type: float}
  gate: {kind: gate}
  gate-out: {kind: output, type: float}
  branch: {kind: branch}
  branch-if_true: {kind: output, type: float}
  branch-if_false: {kind: output, type: float}
  select: {kind: select}
  select-out: {kind: output, type: float}
  sample: {kind: sample}
  sample-out: {kind: output, type: float}
  changed: {kind: changed}
  changed-out: {kind: output, type: float}
  invert: {kind: invert}
  invert-out: {kind: output, type: bool}
  and: {kind: and}
  and-out: {kind: output, type: bool}
  or: {kind: or}
  or-out: {kind: output, type: bool}
  xor: {kind: xor}
  xor-out: {kind: output, type: bool}
  compare: {kind: compare}
  compare-out: {kind: output, type: bool}
  edge: {kind: edge}
  edge-out: {kind: output, type: bool}
  edge-fell: {kind: output, type: bool}
  edge-either: {kind: output, type: bool}
  latch: {kind: latch}
  latch-out: {kind: output, type: bool}
  toggle: {kind: toggle}
  toggle-out: {kind: output, type: bool}
  counter: {kind: counter, goal: 2}
  counter-out: {kind: output, type: int}
  counter-reached: {kind: output, type: bool}
  once: {kind: once}
  once-out: {kind: output, type: bool}
  sequence: {kind: sequence}
  sequence-out: {kind: output, type: int}
  sequence-step1: {kind: output, type: bool}
  sequence-step2: {kind: output, type: bool}
  sequence-step3: {kind: output, type: bool}
  sequence-step4: {kind: output, type: bool}
  delay: {kind: delay, ms: 100}
  delay-out: {kind: output, type: float}
  hold: {kind: hold, ms: 100}
  hold-out: {kind: output, type: bool}
  cooldown: {kind: cooldown, ms: 100}
  cooldown-out: {kind: output, type: bool}
  cooldown-blocked: {kind: output, type: bool}
  interval: {kind: interval, ms: 100}
  interval-out: {kind: output, type: bool}
  sine: {kind: sine, ms: 100}
  sine-out: {kind: output, type: unit}
  game_time: {kind: game_time}
  game_time-out: {kind: output, type: float}
  add: {kind: add}
  add-out: {kind: output, type: float}
  subtract: {kind: subtract}
  subtract-out: {kind: output, type: float}
  multiply: {kind: multiply}
  multiply-out: {kind: output, type: float}
  divide: {kind: divide}
  divide-out: {kind: output, type: float}
  modulo: {kind: modulo}
  modulo-out: {kind: output, type: float}
  min: {kind: min}
  min-out: {kind: output, type: float}
  max: {kind: max}
  max-out: {kind: output, type: float}
  abs: {kind: abs}
  abs-out: {kind: output, type: float}
  round: {kind: round}
  round-out: {kind: output, type: int}
  clamp: {kind: clamp}
  clamp-out: {kind: output, type: float}
  range_map: {kind: range_map}
  range_map-out: {kind: output, type: float}
  lerp: {kind: lerp}
  lerp-out: {kind: output, type: float}
  random: {kind: random}
  random-out: {kind: output, type: float}
  make_vec3: {kind: make_vec3}
  make_vec3-out: {kind: output, type: vec3}
  split_vec3: {kind: split_vec3}
  split_vec3-x: {kind: output, type: float}
  split_vec3-y: {kind: output, type: float}
  split_vec3-z: {kind: output, type: float}
  scale: {kind: scale}
  scale-out: {kind: output, type: vec3}
  distance: {kind: distance}
  distance-out: {kind: output, type: float}
  make_color: {kind: make_color}
  make_color-out: {kind: output, type: color}
  split_color: {kind: split_color}
  split_color-r: {kind: output, type: unit}
  split_color-g: {kind: output, type: unit}
  split_color-b: {kind: output, type: unit}
  split_color-a: {kind: output, type: unit}
  float0: {kind: input, type: float}
  bool1: {kind: input, type: bool}
  bool0: {kind: input, type: bool}
  float1: {kind: input, type: float}
  float2: {kind: input, type: float}
  bool2: {kind: input, type: bool}
  float3: {kind: input, type: float}
  float4: {kind: input, type: float}
  unit2: {kind: input, type: unit}
  vec30: {kind: input, type: vec3}
  vec31: {kind: input, type: vec3}
  unit0: {kind: input, type: unit}
  unit1: {kind: input, type: unit}
  unit3: {kind: input, type: unit}
  color0: {kind: input, type: color}
wires:
  - float0.out -> hub.in
  - hub.out -> hub-out.in
  - constant.out -> constant-out.in
  - float0.out -> gate.in
  - bool1.out -> gate.open
  - gate.out -> gate-out.in
  - float0.out -> branch.in
  - bool1.out -> branch.condition
  - branch.if_true -> branch-if_true.in
  - branch.if_false -> branch-if_false.in
  - bool0.out -> select.in
  - float1.out -> select.if_true
  - float2.out -> select.if_false
  - select.out -> select-out.in
  - bool0.out -> sample.in
  - float1.out -> sample.value
  - sample.out -> sample-out.in
  - float0.out -> changed.in
  - changed.out -> changed-out.in
  - bool0.out -> invert.in
  - invert.out -> invert-out.in
  - bool0.out -> and.a
  - bool1.out -> and.b
  - and.out -> and-out.in
  - bool0.out -> or.a
  - bool1.out -> or.b
  - or.out -> or-out.in
  - bool0.out -> xor.a
  - bool1.out -> xor.b
  - xor.out -> xor-out.in
  - float0.out -> compare.a
  - float1.out -> compare.b
  - compare.out -> compare-out.in
  - bool0.out -> edge.in
  - edge.out -> edge-out.in
  - edge.fell -> edge-fell.in
  - edge.either -> edge-either.in
  - bool0.out -> latch.set
  - bool1.out -> latch.reset
  - latch.out -> latch-out.in
  - bool0.out -> toggle.in
  - bool1.out -> toggle.reset
  - toggle.out -> toggle-out.in
  - bool0.out -> counter.in
  - bool1.out -> counter.down
  - bool2.out -> counter.reset
  - counter.out -> counter-out.in
  - counter.reached -> counter-reached.in
  - bool0.out -> once.in
  - bool1.out -> once.reset
  - once.out -> once-out.in
  - bool0.out -> sequence.in
  - bool1.out -> sequence.reset
  - sequence.out -> sequence-out.in
  - sequence.step1 -> sequence-step1.in
  - sequence.step2 -> sequence-step2.in
  - sequence.step3 -> sequence-step3.in
  - sequence.step4 -> sequence-step4.in
  - float0.out -> delay.in
  - bool1.out -> delay.cancel
  - delay.out -> delay-out.in
  - bool0.out -> hold.in
  - hold.out -> hold-out.in
  - bool0.out -> cooldown.in
  - bool1.out -> cooldown.reset
  - cooldown.out -> cooldown-out.in
  - cooldown.blocked -> cooldown-blocked.in
  - bool0.out -> interval.enabled
  - interval.out -> interval-out.in
  - sine.out -> sine-out.in
  - game_time.out -> game_time-out.in
  - float0.out -> add.a
  - float1.out -> add.b
  - add.out -> add-out.in
  - float0.out -> subtract.a
  - float1.out -> subtract.b
  - subtract.out -> subtract-out.in
  - float0.out -> multiply.a
  - float1.out -> multiply.b
  - multiply.out -> multiply-out.in
  - float0.out -> divide.a
  - float1.out -> divide.b
  - divide.out -> divide-out.in
  - float0.out -> modulo.a
  - float1.out -> modulo.b
  - modulo.out -> modulo-out.in
  - float0.out -> min.a
  - float1.out -> min.b
  - min.out -> min-out.in
  - float0.out -> max.a
  - float1.out -> max.b
  - max.out -> max-out.in
  - float0.out -> abs.in
  - abs.out -> abs-out.in
  - float0.out -> round.in
  - round.out -> round-out.in
  - float0.out -> clamp.in
  - float1.out -> clamp.min
  - float2.out -> clamp.max
  - clamp.out -> clamp-out.in
  - float0.out -> range_map.in
  - float1.out -> range_map.in_min
  - float2.out -> range_map.in_max
  - float3.out -> range_map.out_min
  - float4.out -> range_map.out_max
  - range_map.out -> range_map-out.in
  - float0.out -> lerp.a
  - float1.out -> lerp.b
  - unit2.out -> lerp.t
  - lerp.out -> lerp-out.in
  - bool0.out -> random.in
  - float1.out -> random.min
  - float2.out -> random.max
  - random.out -> random-out.in
  - float0.out -> make_vec3.x
  - float1.out -> make_vec3.y
  - float2.out -> make_vec3.z
  - make_vec3.out -> make_vec3-out.in
  - vec30.out -> split_vec3.in
  - split_vec3.x -> split_vec3-x.in
  - split_vec3.y -> split_vec3-y.in
  - split_vec3.z -> split_vec3-z.in
  - vec30.out -> scale.in
  - float1.out -> scale.by
  - scale.out -> scale-out.in
  - vec30.out -> distance.a
  - vec31.out -> distance.b
  - distance.out -> distance-out.in
  - unit0.out -> make_color.r
  - unit1.out -> make_color.g
  - unit2.out -> make_color.b
  - unit3.out -> make_color.a
  - make_color.out -> make_color-out.in
  - color0.out -> split_color.in
  - split_color.r -> split_color-r.in
  - split_color.g -> split_color-g.in
  - split_color.b -> split_color-b.in
  - split_color.a -> split_color-a.in
