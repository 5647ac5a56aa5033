problem_format_version: 2025-09
name: {sv: Faktor, en: Factor}
constants:
  most: 100
  offset: {value: 7, tex: seven}
limits:
  time_limit: 2
