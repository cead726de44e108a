format: 1
nodes: {from: {kind: object, tag: talker}, to: {kind: object, tag: listener}}
wires: [from.out -> to.in]
