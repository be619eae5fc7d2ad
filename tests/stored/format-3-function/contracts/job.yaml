x-call: sorter:sort
type: object
required:
- desk
properties:
  desk:
    enum:
    - billing
    - fraud
