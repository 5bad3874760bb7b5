let package = Package(name: "Log", products: [.library(name: "Log", targets: ["Log"])], targets: [.target(name: "Log")])
