name: mathematics
on:
  pull_request:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
permissions:
  contents: read
concurrency:
  group: mathematics-${{ github.ref }}  # two nightly runs at once would each save a folder without the other

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    env:
      MODEL: ${{ vars.MODEL }}  # such as openai/NAME
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install mathgate
        run: pip install "git+$MATHGATE_URL"
        env:
          MATHGATE_URL: ${{ vars.MATHGATE_URL }}  # the address of your clone
      - name: Check the specs
        run: mathgate lint specs/

      # A cache cannot be changed, so each night saves a new one, and the latest is restored by its prefix.
      # GitHub drops a cache that is unused for a week. The next night is then a first run, and says so.
      # To accept a lower score, change the prefix in the three keys.
      - name: Restore the earlier nights
        uses: actions/cache/restore@v4
        with:
          path: nightly
          key: mathgate-nightly-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: mathgate-nightly-
      - run: mkdir -p nightly

      # Give each spec a plain bound as well, such as `accuracy >= 0.78`: it is all that guards a first run.
      - name: Gate the pull request
        if: github.event_name == 'pull_request'
        run: >-
          mathgate run specs/ --model "$MODEL" --junitxml junit.xml
          --baseline nightly --gate 'drop <= 0.05' --decide-early
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
      - name: Compare with the earlier nights
        if: github.event_name != 'pull_request'
        run: >-
          mathgate run specs/ -n auto --model "$MODEL" --junitxml junit.xml
          --baseline nightly --gate 'no_regression(0.01)'
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}

      # A night that failed is kept for the history. It never becomes a baseline.
      - name: Add this night
        id: add
        if: ${{ !cancelled() && github.event_name != 'pull_request' && hashFiles('reports/*/*.json') != '' }}
        run: |
          cp reports/*/*.json nightly/
          mathgate history nightly -o reports/history.html
      - name: Save the nights
        if: ${{ !cancelled() && steps.add.outcome != 'skipped' }}
        uses: actions/cache/save@v4
        with:
          path: nightly
          key: mathgate-nightly-${{ github.run_id }}-${{ github.run_attempt }}

      - name: Put the report in the job summary
        if: ${{ !cancelled() && hashFiles('reports/*/*.md') != '' }}
        run: cat reports/*/*.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: reports
          path: |
            reports/
            junit.xml
