name: Playground

# Once CI has passed on main: publishes the playground on GitHub Pages.
on:
  workflow_run:
    workflows: [CI]
    types: [completed]
    branches: [main]

concurrency: playground

permissions:
  contents: read
  pages: write
  id-token: write

jobs:
  publish:
    if: github.event.workflow_run.conclusion == 'success' && github.event.workflow_run.event == 'push'
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.workflow_run.head_sha }}
      - uses: pnpm/action-setup@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: pnpm install --frozen-lockfile
      - run: node tools/playground.js
      - uses: actions/upload-pages-artifact@v3
        with:
          path: packages/playground/dist
      - id: deploy
        uses: actions/deploy-pages@v4
