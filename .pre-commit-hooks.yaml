- id: loadlint
  name: loadlint
  description: Check what staged Objective-C code shadows, and what it does before main
  entry: loadlint --focus
  language: rust
  # yamllint disable-line rule:line-length
  files: &files '(\.(m|mm|M|MM|c|C|cc|cpp|cxx|c\+\+|h|H|hh|hpp|hxx|pch|inc|inl|ipp|def|swift|a|o|dylib|xcconfig|podspec|podspec\.json)|(^|/)(project\.(pbxproj|xcproj)|contents\.xcworkspacedata|Podfile(\.lock|\.properties\.json)?|(Package|Cartfile)\.resolved|plugin\.xml|compile_commands\.json|package(-lock)?\.json|(yarn|pubspec)\.lock|pnpm-lock\.yaml|react-native\.config\.js|(expo-module|spm)\.config\.json|\.flutter-plugins-dependencies|loadlint\.(toml|lock)))$'
  # Each process would analyse the whole project again.
  require_serial: true

- id: loadlint-installed
  name: loadlint
  description: The same check with the loadlint that is on the PATH, so that nothing is compiled
  entry: loadlint --focus
  language: system
  files: *files
  require_serial: true
