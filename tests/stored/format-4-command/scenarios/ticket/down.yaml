why: An outage.
input: All is down.
expect:
  is_true:
  - urgent
