import Foundation

/// The output tensors of one run.
struct Outputs {
    enum Name: String, CaseIterable {
        case verdict, reason, score, box, points, confidence, final, cause, step, progress
        case similarities, matched, template, evidence
        case faceFound = "face_found"
        case finishReason = "finish_reason"
        case stepCount = "step_count"
        case timeLeftMs = "time_left_ms"
        case isBestFrame = "is_best_frame"
        case nextState = "next_state"
        case keepsTemplate = "keeps_template"
        case restartsEvidence = "restarts_evidence"
    }

    static let names = Name.allCases.map(\.rawValue)

    private let tensors: [Name: Data]

    /// In the order of `names`.
    init(_ tensors: [Data]) { self.tensors = Dictionary(uniqueKeysWithValues: zip(Name.allCases, tensors)) }

    subscript(name: Name) -> Data { tensors[name] ?? Data() }

    func numbers<Number: TensorElement>(_ name: Name) -> [Number] {
        let count = self[name].count / MemoryLayout<Number>.stride
        var numbers = [Number](repeating: 0, count: count)
        _ = numbers.withUnsafeMutableBufferPointer { self[name].copyBytes(to: $0) }
        return numbers
    }

    func flag(_ name: Name) throws -> Bool { try integer(name) != 0 }

    func result(codes: Codes, matcher: String) throws -> CheckResult {
        var result = try CheckResult(
            finding: member(.reason, of: codes.findings), finish: member(.finishReason, of: codes.findings),
            behind: member(.cause, of: codes.findings))
        result.verdict = try member(.verdict, of: codes.verdicts)
        (result.isFinal, result.isBestFrame, result.isMatch) = try (flag(.final), flag(.isBestFrame), flag(.matched))
        (result.step, result.stepCount) = try (integer(.step), integer(.stepCount))
        (result.score, result.timeLeftMs, result.progress) = (float(.score), float(.timeLeftMs), float(.progress) ?? 0)
        result.similarities = numbers(.similarities)
        if try flag(.faceFound) {
            result.face = Face(box: numbers(.box), points: numbers(.points), confidence: float(.confidence) ?? 0)
        }
        if !self[.template].isEmpty { result.template = Template(matcher: matcher, data: self[.template]) }
        return result
    }

    private func float(_ name: Name) -> Float? { (numbers(name) as [Float]).first { $0.isFinite } }

    private func integer(_ name: Name) throws -> Int {
        guard let value: Int32 = numbers(name).first else { throw unfit(name) }
        return Int(value)
    }

    private func member<Member>(_ name: Name, of members: [Member]) throws -> Member {
        let code = try integer(name)
        guard members.indices.contains(code) else { throw unfit(name) }
        return members[code]
    }

    private func unfit(_ name: Name) -> FacepadError {
        FacepadError(.model, "The model's \(name.rawValue) does not fit its metadata; build it again.")
    }
}
