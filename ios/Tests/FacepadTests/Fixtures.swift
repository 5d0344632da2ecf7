import Facepad
import XCTest

/// The folder that tests/platforms/test_swift.py lays out. It reads what these tests write there.
enum Fixtures {
    private static let loaded = Result { try Pipeline.load(Folder(url("facepad.bundle"))) }

    static func url(_ name: String) throws -> URL {
        guard let folder = ProcessInfo.processInfo.environment["FACEPAD_FIXTURES"] else {
            throw XCTSkip("`pytest tests/platforms/test_swift.py` lays out this test's files, and runs it.")
        }
        return URL(fileURLWithPath: folder).appendingPathComponent(name)
    }

    static func data(_ name: String) throws -> Data { try Data(contentsOf: url(name)) }

    static func json<Value: Decodable>(_ name: String) throws -> Value {
        try JSONDecoder().decode(Value.self, from: data("\(name).json"))
    }

    static func pipeline() throws -> Pipeline { try loaded.get() }

    static func frame(_ name: String) throws -> Frame {
        let bytes = Plane(copying: try data("\(name).bin"))
        return try Frame.of(bytes, bytes, bytes, layout: json(name))
    }

    /// Frames that are 100 ms apart, and loop.
    static func clip(_ name: String) throws -> [Frame] { try (0..<16).map { try frame("\(name)-\($0)") } }

    static func template(_ name: String) throws -> Template { try XCTUnwrap(pipeline().enroll(frame(name)).template) }
}

extension Session {
    /// Every result, up to the final one.
    @discardableResult
    func play(_ clip: [Frame]) throws -> [CheckResult] {
        var results: [CheckResult] = []
        while !result.isFinal {
            results.append(try update(clip[results.count % clip.count], timestampMs: 100 * Double(results.count)))
        }
        return results
    }
}

func assertRefused<Value>(
    _ kind: FacepadError.Kind, _ words: String, _ call: @autoclosure () throws -> Value,
    file: StaticString = #filePath, line: UInt = #line
) throws {
    do {
        _ = try call()
        XCTFail("Nothing was refused with '\(words)'.", file: file, line: line)
    } catch let error as FacepadError {
        XCTAssertEqual(error.kind, kind, error.description, file: file, line: line)
        XCTAssert(error.localizedDescription.contains(words), error.description, file: file, line: line)
    }
}
