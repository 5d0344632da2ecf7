import Foundation

/// Replays the frames of an exported folder, and compares each result with the desktop's.
public struct SelfTest: CustomStringConvertible, Sendable {
    private static let tolerance = 1e-3, boxTolerance = 0.5

    public private(set) var failures: [String] = []
    private var frames = 0
    private var worstDifference = 0.0

    public var isPassed: Bool { failures.isEmpty }
    public var description: String {
        let worst = String(format: "%.1e", worstDifference)
        let summary = "Self-test \(isPassed ? "passed" : "FAILED"): \(frames) frames, largest score difference \(worst)"
        return ([summary] + failures).joined(separator: "\n")
    }

    public static func run(_ pipeline: Pipeline, _ exported: Folder = .bundled) throws -> SelfTest {
        var test = SelfTest(), sessions: (name: String, current: Session)?, own: Template?
        for row in try Row.read("self-test", in: exported) {
            let name = try row.text("case"), bytes = try row.span("frame")
            let frame = try Frame.of(bytes, bytes, bytes, layout: row.numbers("layout"))
            guard let options = try options(row, pipeline, own: own) else {
                test.failures.append("\(name): no template was enrolled")
                continue
            }
            if sessions?.name != name {
                let isSession = options.settings["session"] != nil
                sessions = isSession ? (name, try Session(pipeline, pipeline.request(options))) : nil
            }
            let result =
                try sessions?.current.update(frame, timestampMs: row.number("timestamp_ms"))
                ?? pipeline.still(frame, options)
            own = result.template ?? own
            test.failures += try test.differences(row, result).map { "\(name): \($0)" }
            test.frames += 1
        }
        return test
    }

    /// Nil if the row needs the host's `own` template, and there is none.
    private static func options(_ row: Row, _ pipeline: Pipeline, own: Template?) throws -> Options? {
        let options = Options().with(try pipeline.codes.values(row.numbers("settings")))
        switch try row.text("template") {
        case "-": return options
        case "own": return own.map(options.withTemplate)
        default: return options.withTemplate(try row.template(matcher: pipeline.matcher))
        }
    }

    private mutating func differences(_ row: Row, _ result: CheckResult) throws -> [String] {
        var differences: [String] = []
        let words = [
            "verdict": result.verdict.rawValue, "reason": "\(result.reason)", "final": result.isFinal ? "1" : "0",
        ]
        for (column, found) in words.sorted(by: >) where try found != row.text(column) {
            differences.append("\(column) is \(found), not \(try row.text(column))")
        }
        let measures = [
            "score": result.score.map { [$0] }, "similarities": result.similarities, "box": result.face?.box,
        ]
        for column in measures.keys.sorted() {
            let found = (measures[column]! ?? []).map { Double($0) }, expected: [Double] = try row.numbers(column)
            let gaps = found.count == expected.count ? zip(found, expected).map { abs($0 - $1) } : [.infinity]
            if column != "box" { worstDifference = gaps.reduce(worstDifference, max) }
            if !gaps.allSatisfy({ $0 <= (column == "box" ? Self.boxTolerance : Self.tolerance) }) {
                differences.append("\(column) is \(found), not \(expected)")
            }
        }
        return differences
    }
}
