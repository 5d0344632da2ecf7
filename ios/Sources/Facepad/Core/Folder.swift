import Foundation

/// A folder that `facepad export` wrote.
public struct Folder: Sendable {
    static let maxBytes = 1 << 30

    /// The app's `facepad.bundle`.
    public static var bundled: Folder {
        Folder((Bundle.main.resourceURL ?? Bundle.main.bundleURL).appendingPathComponent("facepad.bundle"))
    }

    public let url: URL

    public init(_ url: URL) { self.url = url }

    /// A whole file, of at most 1 GiB.
    func read(_ name: String) throws -> Data {
        let file = url.appendingPathComponent(name)
        try require(file.isFileURL, "Cannot read \(file): it is not a file on this device.")
        try require(
            FileManager.default.fileExists(atPath: file.path),
            "There is no \(file.path); `facepad export --target ios` writes the folder for the app's target.")
        let content: Data
        do {
            content = try Data(contentsOf: file, options: .alwaysMapped)
        } catch {
            throw FacepadError(.input, "Cannot read \(file.path): \(error.localizedDescription)")
        }
        try require(content.count <= Self.maxBytes, "Cannot read \(file.path): it is over the limit of 1 GiB.")
        return content
    }
}
