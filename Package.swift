// swift-tools-version: 5.9
// The package is in ios/. This file is here because Swift can add a repository only by a manifest at its root.

import PackageDescription

#if os(Linux)
    let packages: [Package.Dependency] = []
    let runtime: [Target.Dependency] = []
    let libraries: [LinkerSetting] = [.linkedLibrary("onnxruntime"), .linkedLibrary("crypto")]
#else
    // ONNX Runtime has telemetry from 1.29.
    let packages: [Package.Dependency] = [
        .package(url: "https://github.com/microsoft/onnxruntime-swift-package-manager", "1.24.2"..<"1.29.0")
    ]
    let runtime: [Target.Dependency] = [.product(name: "onnxruntime", package: "onnxruntime-swift-package-manager")]
    let libraries: [LinkerSetting] = [.linkedLibrary("c++"), .linkedFramework("CoreML")]
#endif

let package = Package(
    name: "facepad",
    platforms: [.iOS(.v15), .macOS(.v14)],
    products: [.library(name: "Facepad", targets: ["Facepad"])],
    dependencies: packages,
    targets: [
        .target(name: "CFacepad", dependencies: runtime, path: "ios/Sources/CFacepad", linkerSettings: libraries),
        .target(name: "Facepad", dependencies: ["CFacepad"], path: "ios/Sources/Facepad"),
        .testTarget(name: "FacepadTests", dependencies: ["Facepad"], path: "ios/Tests/FacepadTests"),
    ]
)

#if os(Linux)
    package.targets.append(.executableTarget(name: "PlatformsWorker", dependencies: ["Facepad"], path: "ios/Benchmark"))
#endif
