scoring:
  score: 40
