# Answers /eval comments. It checks nothing out and holds no model key.
name: Skill eval commands

on:
  issue_comment:
    types: [created]

permissions:
  actions: write # re-run the pull request's evals
  pull-requests: write # react and reply

jobs:
  respond:
    if: github.event.issue.pull_request && contains(github.event.comment.body, '/eval')
    runs-on: ubuntu-latest
    steps:
      - uses: org/eval-harness@v0
