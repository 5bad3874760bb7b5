- id: loadlint
  name: loadlint
  description: Check what staged Objective-C code shadows, and what it does before main
  entry: loadlint --focus
  language: rust
  files: '(\.(m|mm|h|pch|c|cc|cpp|swift|xcconfig)|(^|/)(Podfile\.lock|project\.pbxproj|loadlint\.toml))$'
  # Each process would analyse the whole project again.
  require_serial: true
