target: {a: [1, 2, {b: c}], d/e: {f: 1}, g: 2}
merge: {g: null, h: {i: [], j: null}}
operations:
- {op: add, path: /a/-, value: 3}
- {op: replace, path: /a/2/b, value: {k: 1}}
- {op: move, from: /d~1e/f, path: /a/0}
- {op: copy, from: /a, path: /h/i/0}
- {op: remove, path: /a/1}
- {op: test, path: /a/0, value: 1.0}
