x-call: app:triage
type: object
required:
- urgent
properties:
  urgent:
    type: boolean
