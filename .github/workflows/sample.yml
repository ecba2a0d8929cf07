# Shows the action on a recorded failure. Start it by hand and look at the job's page.
name: sample
on: workflow_dispatch
permissions:
  contents: read
jobs:
  build:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - name: Build
        shell: bash
        run: (cat fixtures/real/gcc-error.log && exit 1) 2>&1 | tee build.log
      - { uses: ./, if: failure(), with: { log: build.log } }
