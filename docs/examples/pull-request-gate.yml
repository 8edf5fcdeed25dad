# Copy to .github/workflows/. It needs coldbench in devDependencies, and your program in bench.config.json.
name: Start-up cost
on: pull_request
permissions:
  contents: read
jobs:
  gate:
    runs-on: ubuntu-24.04
    steps:
      # This checks out the pull request merged into its base, so HEAD~1 is the base commit.
      - uses: actions/checkout@v6
        with: { fetch-depth: 2, persist-credentials: false }
      - uses: actions/setup-node@v6
        with: { node-version: 22, cache: npm }
      - uses: actions/cache@v5
        with:
          path: ~/.cache/coldbench/engines
          key: engines-${{ runner.os }}-${{ runner.arch }}-${{ hashFiles('bench.config.*', 'package-lock.json') }}
      - run: npm ci
      - run: npx --no bench run --against HEAD~1 --out bench-report --format markdown | tee -a "$GITHUB_STEP_SUMMARY"
        # Naming the shell turns on pipefail, without which tee would hide a failed gate.
        shell: bash
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with: { name: bench-report, path: bench-report, overwrite: true }
