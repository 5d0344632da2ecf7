import Foundation

/// The people that `facepad export --gallery` wrote, such as those enrolled from 3D scans.
public struct Gallery: Sendable {
    private var people: [String: [Template]] = [:]

    public var names: [String] { people.keys.sorted() }

    public init(_ exported: Folder = .bundled) throws {
        for row in try Row.read("gallery", in: exported) {
            try people[row.text("name"), default: []].append(row.template(matcher: row.text("matcher")))
        }
    }

    /// For `Options.withTemplates` or `Pipeline.verify`.
    public func templates(of name: String) throws -> [Template] {
        guard let templates = people[name.trimmingCharacters(in: .whitespacesAndNewlines)] else {
            throw FacepadError(.input, "The gallery has no one named '\(name)'.")
        }
        return templates
    }
}
