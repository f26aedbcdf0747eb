# Grades sealed evidence that another tool produced. It calls no model and needs no key.
name: Grade evidence

on:
  pull_request:
  push:
    branches: [main] # these runs record the baselines

permissions:
  contents: read
  actions: read # baselines of earlier runs
  pull-requests: write # the comment

jobs:
  grade:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: ./produce-evidence evidence # your own step; it leaves grading manifests in evidence/
      - uses: org/eval-harness@v0
        with:
          command: grade
          manifest: evidence
          comment-key: grade
