name: Test and build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: Install Qt's system libraries
        if: runner.os == 'Linux'
        run: sh packaging/system-libraries.sh xvfb xauth libgl1-mesa-dri libglx-mesa0 ffmpeg poppler-utils
      - name: Install
        run: |
          python -m pip install --editable '.[dev,app]'
          python -m linviz.web.runtime
      - name: Test
        run: python -m pytest
      - name: Build the app
        run: |
          python packaging/build_app.py
          # An artifact loses permissions and links, and an archive keeps them.
          tar -czf "linviz-$RUNNER_OS.tar.gz" -C dist .
      - uses: actions/upload-artifact@v4
        with:
          name: linviz-${{ runner.os }}
          path: linviz-${{ runner.os }}.tar.gz
