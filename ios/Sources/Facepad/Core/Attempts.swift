import Foundation

/// Sessions up to a limit, as each new one gives an attacker another chance. It keeps a copy of the best frame.
public final class Attempts {
    private let pipeline: Pipeline
    private let options: Options
    private var left: Int
    private var session: Session
    private var best: Frame?

    /// The current attempt's latest result.
    public var result: CheckResult { session.result }
    /// The current attempt has ended, not live, and another is left.
    public var canRetry: Bool { result.isFinal && !result.isLive && left > 0 }
    /// Only once an attempt has ended live.
    public var bestFrame: Frame? { result.isLive ? best : nil }
    /// Nil without a ticket.
    public var evidence: Data? { try? session.evidence() }

    /// A ticket allows one attempt whatever the `limit`, as a second would repeat its challenge.
    public init(_ pipeline: Pipeline, _ options: Options = Options(), limit: Int) throws {
        try require(limit >= 1, "The limit of attempts must be at least 1, not \(limit).")
        (self.pipeline, self.options) = (pipeline, options)
        left = options.ticket == nil ? limit - 1 : 0
        session = try pipeline.session(options)
    }

    /// As `Session.update`, for the current attempt.
    @discardableResult
    public func update(_ frame: Frame, timestampMs: Double) throws -> CheckResult {
        if result.isFinal { return result }
        try session.update(frame, timestampMs: timestampMs)
        if result.isBestFrame { best = frame.copy() }
        if result.isFinal && !result.isLive { best = nil }
        return result
    }

    /// Start the next attempt, with a new challenge, if `canRetry`.
    public func retry() throws {
        guard canRetry else { return }
        left -= 1
        session = try pipeline.session(options)
    }
}
