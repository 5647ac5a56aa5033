# Judges the solutions in a pull request. docs/ci.md explains why a pull request cannot cheat it.
name: Judge

# Not `pull_request`, which would run the pull request's own copy of this file.
# Never add a step that runs anything from the pull request, other than through the judge.
on: pull_request_target

permissions:
  contents: read

concurrency:
  group: judge-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  judge:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - name: Check out the base branch
        uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.base.ref }}
          fetch-depth: 0
          persist-credentials: false

      # In a repository without the judge's source, write `--git URL --rev COMMIT judge` for `--path judge`.
      - name: Install the judge
        run: |
          rustup update --no-self-update stable
          cargo install --locked --path judge

      - name: Fetch the solutions
        env:
          GH_TOKEN: ${{ github.token }}
          HEAD_SHA: ${{ github.event.pull_request.head.sha }}
        run: |
          git -c credential.helper='!gh auth git-credential' fetch --no-tags origin "$HEAD_SHA"
          git worktree add --detach "$RUNNER_TEMP/pull-request" "$HEAD_SHA"

      # Add --hide-secret to keep the contents of secret cases out of the log.
      - name: Judge
        run: |
          judge problems --solutions "$RUNNER_TEMP/pull-request/solutions" \
            --changed-since "$(git rev-parse HEAD)" --sandbox strict
