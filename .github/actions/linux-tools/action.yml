name: Linux tools
description: Python, micromamba, and a kernel that lets the live suite make its sandboxes

runs:
  using: composite
  steps:
    - uses: actions/setup-python@v6
      with:
        python-version: "3.12"
    - uses: mamba-org/setup-micromamba@v2
    - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      shell: bash
