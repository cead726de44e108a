# Each ring is heard at once, echoed later, and counted.
format: 1
nodes:
  book: {kind: object, name: book}
  wait: {kind: delay, ms: 700}
  count: {kind: counter}
wires:
  - book.rung -> book.heard
  - book.rung -> wait.in
  - wait.out -> book.echoed
  - book.struck -> count.in
  - count.out -> book.counted
