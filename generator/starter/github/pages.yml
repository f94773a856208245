# For data that may be public, and is committed. For private data use `python -m generator publish` instead.
# To turn it on: set Pages to "GitHub Actions" in the repository's settings, and uncomment the triggers you want.
name: Pages

on:
  workflow_dispatch:
  # push:
  #   branches: [main]
  # schedule:
  #   - cron: "17 5 1 * *"

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "PYTHON_VERSION"
      - uses: actions/configure-pages@v6
      # error-digest is not on PyPI, so it is installed from its git repository.
      - run: pip install --constraint .github/digest-constraints.txt "git+${SOURCE:?set the repository variable ERROR_DIGEST_URL to the git URL of error-digest}"
        env:
          SOURCE: ${{ vars.ERROR_DIGEST_URL }}
      - run: python -m generator fetch
      - run: python -m generator build
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
