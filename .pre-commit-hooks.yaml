- id: hookonce-sync
  name: hookonce sync --check
  description: Fails if the agents' entries or .hookonce/ do not agree with hookonce.toml.
  entry: hookonce sync --check
  language: python
  pass_filenames: false
  always_run: true
