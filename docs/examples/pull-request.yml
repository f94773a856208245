# Save as .github/workflows/check.yml. It checks the digest on each pull request, and puts the briefs in the job's
# summary. The data must be committed, or fetched by a step before the check. Whoever can read the repository can
# read the summary.
name: Check the predictions

on: pull_request

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      # Only the last step needs this.
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - run: pip install "git+${SOURCE:?set the repository variable ERROR_DIGEST_URL to the git URL of error-digest}"
        env:
          SOURCE: ${{ vars.ERROR_DIGEST_URL }}
      - run: python -m generator check --summary "$RUNNER_TEMP/brief.md"
      - name: Show the briefs in the job's summary
        if: ${{ !cancelled() }}
        run: cat "$RUNNER_TEMP/brief.md" >> "$GITHUB_STEP_SUMMARY"
      # A pull request from a fork has no right to comment.
      - name: Post them as a comment
        if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
        run: gh pr comment "$NUMBER" --body-file "$RUNNER_TEMP/brief.md" --edit-last --create-if-none
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
