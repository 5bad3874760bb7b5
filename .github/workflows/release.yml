name: release

"on":
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
      - name: Install the tool that inspects Mach-O files
        run: sudo apt-get update -qq && sudo apt-get install -qq -y llvm-19
      - name: Build the packages and the Homebrew formula
        run: >-
          release/with-toolchain python release/build.py dist
          --tag "$GITHUB_REF_NAME" --repository-url "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - name: Test the packages
        run: release/with-toolchain python release/verify.py dist
      - name: Attach them to a release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --generate-notes
