{expect: {binding: a/b, clusters: {east: 2}}}
