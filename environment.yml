# What `./task` needs to build and test. The tools that the product runs (solc, Slither, the
# model server) are installed by the `fsm-scg` binary itself.
channels:
  - conda-forge
dependencies:
  - rust=1.96.0
  - rust-std-wasm32-unknown-unknown=1.96.0
  - c-compiler=2.0.0
  - trunk=0.21.14
  - binaryen=121
  - nodejs=24.16.0
  - python=3.12.15
  - ruff=0.16.9
  - shellcheck=0.11.0
  - graphviz=14.1.2
  - pip
  - pip:
      - mypy==2.3.0
