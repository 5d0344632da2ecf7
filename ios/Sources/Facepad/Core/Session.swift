import Foundation

/// One attempt by one person. Use it from one thread at a time.
public final class Session {
    /// The latest result.
    public private(set) var result: CheckResult

    private let pipeline: Pipeline
    private let evidenceHead: Data?
    private var collected = Data()
    private var request: [Tensor]
    private var state: [Double] = []
    private var template: Template?

    init(_ pipeline: Pipeline, _ request: [Tensor], evidenceHead: Data? = nil) throws {
        let noFace = try pipeline.codes.finding(.noFace)
        (self.pipeline, self.request, self.evidenceHead) = (pipeline, request, evidenceHead)
        result = CheckResult(finding: noFace, finish: noFace, behind: noFace)
    }

    /// Add a frame, with its time of capture on any steady clock. Once a result is final, it is given again.
    @discardableResult
    public func update(_ frame: Frame, timestampMs: Double) throws -> CheckResult {
        if result.isFinal { return result }
        let outputs = try pipeline.run(frame, request, timestampMs: timestampMs, state: state)
        var next = try outputs.result(codes: pipeline.codes, matcher: pipeline.matcher)
        if try outputs.flag(.keepsTemplate) { template = next.template }
        if try outputs.flag(.restartsEvidence) { collected = Data() }
        collected += outputs[.evidence]
        state = outputs.numbers(.nextState)
        next.template = next.isLive ? template : nil
        return report(next)
    }

    /// End the session because the frames have run out. Without a verdict yet, it is undecided.
    @discardableResult
    public func finish() -> CheckResult { result.isFinal ? result : report(result.finished()) }

    /// What the server that issued the ticket needs to judge the session for itself. It shows the user's face.
    public func evidence() throws -> Data {
        guard let evidenceHead else { throw FacepadError(.input, "Only a session with a ticket collects evidence.") }
        return evidenceHead + collected
    }

    private func report(_ latest: CheckResult) -> CheckResult {
        if latest.isFinal { (request, state, template) = ([], [], nil) }  // these describe the face
        result = latest
        return latest
    }
}
