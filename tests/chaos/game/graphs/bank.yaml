format: 1
nodes:
  book: {kind: object, name: book}
  count: {kind: counter}
  wait: {kind: delay, ms: 700}
wires:
  - book.click -> count.in
  - count.out -> book.clicks
  - book.entered -> wait.in
  - wait.out -> book.echo
