accepted/two:
  language: python3
  entrypoint: start.py
