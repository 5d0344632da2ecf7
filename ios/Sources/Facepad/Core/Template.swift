import Foundation

/// One enrolled face, and the identity of the matcher that it fits. It is biometric data: store it encrypted.
public struct Template: Equatable, CustomStringConvertible, Sendable {
    private static let magic = Data("FPTP".utf8), version: UInt8 = 1, headBytes = 6

    let matcher: String
    let data: Data

    public var description: String { "a template of \(matcher)" }

    /// "FPTP", the format's version, the length of the matcher's identity, that identity, and the template.
    public func toBytes() -> Data {
        var stored = Self.magic
        stored.append(contentsOf: [Self.version, UInt8(clamping: matcher.utf8.count)])
        stored.append(contentsOf: matcher.utf8)
        return stored + data
    }

    public static func fromBytes(_ stored: Data) throws -> Template {
        let head = Array(stored.prefix(headBytes)), rest = stored.dropFirst(headBytes)
        guard head.count == headBytes, head.starts(with: magic) else { throw refusal("is damaged") }
        guard head[4] == version else { throw refusal("was stored by a newer version of this library") }
        let length = Int(head[5])
        guard rest.count > length else { throw refusal("is cut short") }
        return Template(
            matcher: String(decoding: rest.prefix(length), as: UTF8.self), data: Data(rest.dropFirst(length)))
    }

    static func refusal(_ problem: String) -> FacepadError {
        FacepadError(.template, "The template \(problem); enrol the person again.")
    }
}
