import CFacepad
import Foundation

/// A model file's checksum, format and metadata.
struct ModelFile {
    static let format = Generated.upgrades.count + 1
    private static let checksumLength = 64

    private(set) var engine: Engine

    init(_ content: Data, threads: Int32) throws {
        try Self.verifyChecksum(content)
        engine = try Self.open(content, threads: threads)
        let found = try number("format")
        guard (1...Self.format).contains(found) else {
            throw Self.refusal("it has format \(found), and this library reads up to \(Self.format); upgrade it")
        }
        if found < Self.format {  // protocol buffers merge when they are joined
            let upgrade = Data(base64Encoded: Generated.upgrades[found - 1], options: .ignoreUnknownCharacters)!
            engine = try Self.open(content + upgrade, threads: threads)
        }
    }

    func entry(_ name: String) throws -> String {
        guard let value = try engine.metadata("facepad.\(name)") else {
            throw Self.refusal("its metadata has no facepad.\(name); build it again")
        }
        return value
    }

    func list(_ name: String, separator: String = ",") throws -> [String] {
        try entry(name).components(separatedBy: separator)
    }

    func numbers(_ name: String) throws -> [Int] {
        try list(name).map {
            guard let number = Int($0) else {
                throw Self.refusal("its facepad.\(name) is not a number; build it again")
            }
            return number
        }
    }

    func number(_ name: String) throws -> Int { try numbers(name)[0] }

    static func refusal(_ problem: String) -> FacepadError {
        FacepadError(.model, "Cannot load the model: \(problem).")
    }

    private static func open(_ content: Data, threads: Int32) throws -> Engine {
        do {
            return try Engine(content, threads: threads)
        } catch let failure as Engine.Failure {
            throw refusal("ONNX Runtime says \(failure.message)")
        }
    }

    /// ONNX Runtime does not notice damaged weights, so this comes before it sees the file.
    private static func verifyChecksum(_ content: Data) throws {
        guard content.count <= Folder.maxBytes else { throw refusal("it is over the limit of 1 GiB") }
        var digest = [UInt8](repeating: 0, count: 32)
        content.dropLast(checksumLength).withUnsafeBytes { (bytes: UnsafeRawBufferPointer) in
            facepad_sha256(bytes.baseAddress, UInt32(bytes.count), &digest)
        }
        let expected = digest.map { String(format: "%02x", $0) }.joined()
        guard content.suffix(checksumLength).elementsEqual(expected.utf8) else {
            throw refusal("it is damaged, cut short or not a facepad model file; export it again")
        }
    }
}
