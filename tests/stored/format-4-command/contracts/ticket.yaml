x-call:
  command:
  - python3
  - app.py
type: object
required:
- urgent
properties:
  urgent:
    type: boolean
