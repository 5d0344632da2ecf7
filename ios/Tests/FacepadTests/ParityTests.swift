import Facepad
import XCTest

final class ParityTests: XCTestCase {
    /// Python judges the report, as it also gives folders that must fail.
    func testSelfTest() throws {
        let folder = Folder(try Fixtures.url("."))
        let test = try SelfTest.run(Pipeline.load(folder), folder)
        XCTAssertEqual(test.isPassed, test.failures.isEmpty)
        try Data(test.description.utf8).write(to: Fixtures.url("report.txt"))
    }

    /// Every member of every result of the sessions in plays.json, for Python to compare with its own.
    func testPlays() throws {
        var pipelines: [String: Pipeline] = [:], played: [Played] = []
        for play in try Fixtures.json("plays") as [Play] {
            let pipeline = try pipelines[play.model] ?? Pipeline.load(Fixtures.url(play.model))
            pipelines[play.model] = pipeline
            let session = try pipeline.session(play.options())
            var results: [CheckResult] = []
            for (name, timestampMs) in zip(play.frames, play.timestamps) where !session.result.isFinal {
                results.append(try session.update(Fixtures.frame(name), timestampMs: timestampMs))
            }
            results.append(session.finish())
            let evidence = play.ticket == nil ? nil : try session.evidence()
            played.append(Played(results: results.map(Members.init), evidence: evidence))
            XCTAssert(session.result.isFinal)
        }
        try JSONEncoder().encode(played).write(to: Fixtures.url("played.json"))
    }
}

private struct Play: Decodable {
    let model: String, frames: [String], timestamps: [Double]
    let enroll: Bool?, ticket: String?, template: Data?

    func options() throws -> Options {
        var options = enroll == true ? Options().withEnrollment() : Options()
        if let ticket { options = options.withTicket(ticket) }
        if let template { options = options.withTemplate(try Template.fromBytes(template)) }
        return options
    }
}

private struct Played: Encodable {
    let results: [Members], evidence: Data?
}

private struct Members: Encodable {
    let words: [String?], numbers: [Float?], template: Data?

    init(_ result: CheckResult) {
        words = [
            result.verdict.rawValue, result.reason.rawValue, result.guidance, result.cause?.rawValue,
            result.causeGuidance,
        ]
        let counts = [result.isFinal ? 1 : 0, result.step, result.stepCount].map { Float($0) }
        numbers = counts + [result.timeLeftMs, result.progress, result.score, result.similarities.first]
        template = result.template?.toBytes()
    }
}
