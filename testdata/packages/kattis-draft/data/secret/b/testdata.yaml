scoring:
  require-pass: secret/a
