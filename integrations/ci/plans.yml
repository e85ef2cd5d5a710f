# Copy this to .github/workflows/. Set the repository variables DELIBERATE_REPOSITORY
# and DELIBERATE_COMMIT to the source of deliberate that you trust. For validation
# by a model, also set the variable DELIBERATE_MODEL and its provider's secret.
name: plans

# Never pull_request_target, which would hand your key to a stranger's plans.
on: pull_request

permissions:
  contents: read

concurrency:
  group: plans-${{ github.ref }}
  cancel-in-progress: true

jobs:
  plans:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - name: Require a source for deliberate
        if: vars.DELIBERATE_REPOSITORY == '' || vars.DELIBERATE_COMMIT == ''
        run: |
          echo "::error::Set the variables DELIBERATE_REPOSITORY and DELIBERATE_COMMIT."
          exit 1
      - uses: actions/checkout@v5
        with:
          repository: ${{ vars.DELIBERATE_REPOSITORY }}
          ref: ${{ vars.DELIBERATE_COMMIT }}
          path: deliberate
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: deliberate/go.mod
          cache-dependency-path: deliberate/go.sum
      - run: go install ./cmd/deliberate
        working-directory: deliberate
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          path: project
          fetch-depth: 0
          persist-credentials: false
      - name: Check and validate the changed plans
        run: ../deliberate/integrations/ci/plans.sh "$BASE"
        working-directory: project
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
          # A fork's pull request gets no secrets, and so only the checks that need no model.
          MODEL: ${{ secrets.ANTHROPIC_API_KEY != '' && vars.DELIBERATE_MODEL || '' }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
