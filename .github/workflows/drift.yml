name: Drift

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  drift:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/linux-tools
      - name: Run the agents' latest versions
        shell: bash
        run: python dev.py drift | tee -a "$GITHUB_STEP_SUMMARY"
