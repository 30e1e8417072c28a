# A GitHub Actions workflow that passes only if the runner's driver is shown to be as good as the approved one.
# It needs clgauge on the runner, and baseline/ and gate.toml in the repository: see docs/tracking-an-upgrade.md.
name: Driver gate

on: workflow_dispatch

permissions:
  contents: read

concurrency: gpu  # one run at a time

jobs:
  gate:
    runs-on: [self-hosted, linux]  # add the label of the machine that has the candidate driver
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5

      - name: Record
        run: clgauge run --out candidate --label "${GITHUB_SHA:0:8}"
        continue-on-error: true  # A wrong answer is for the next step to judge.

      - name: Judge
        run: clgauge compare baseline candidate --policy gate.toml --format markdown >> "$GITHUB_STEP_SUMMARY"

      - name: Write the report
        if: ${{ !cancelled() }}
        run: clgauge report baseline candidate --policy gate.toml -o report.html

      - uses: actions/upload-artifact@v5
        if: ${{ !cancelled() }}
        with:
          name: clgauge
          path: |
            candidate
            report.html
