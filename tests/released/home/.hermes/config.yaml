plugins:
  enabled:
    - hookonce
