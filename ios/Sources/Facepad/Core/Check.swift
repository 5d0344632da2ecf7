/// What a `Check` switches on and off. Its frames go to `Check.add`.
protocol Camera: AnyObject {
    func start() throws
    func stop()
}

/// The logic of one `LivenessView`: when the camera runs, what is shown, and how it ends. Call it on one serial queue.
final class Check: @unchecked Sendable {
    static let stallSeconds = 5

    private let camera: Camera
    private let guidance: Guidance
    private let makeAttempts: () throws -> Attempts
    private let onScreen: (Screen) -> Void
    private let onOutcome: (Outcome) -> Void
    private var attempts: Attempts?
    /// A count, as a view may appear again before it is told that it has disappeared.
    private var appearances = 0
    private var idleSeconds = 0
    private var latestMs = -Double.infinity
    private var screen: Screen {
        didSet { if screen != oldValue { onScreen(screen) } }
    }

    private var isRunning: Bool { appearances > 0 && !screen.isOver }

    /// `attempts` is called once, when the view first appears, so it may load the model.
    init(
        camera: Camera, guidance: Guidance = Guidance(), attempts: @escaping () throws -> Attempts,
        onScreen: @escaping (Screen) -> Void, onOutcome: @escaping (Outcome) -> Void
    ) {
        (self.camera, self.guidance, makeAttempts) = (camera, guidance, attempts)
        (self.onScreen, self.onOutcome) = (onScreen, onOutcome)
        screen = Screen(message: guidance[.starting])
    }

    func appear() {
        appearances += 1
        idleSeconds = 0
        whileRunning {
            attempts = try attempts ?? makeAttempts()
            try camera.start()
        }
    }

    /// The session goes on across a pause, so leaving the view does not wipe the evidence of an attack.
    func disappear() {
        appearances -= 1
        if appearances == 0 { camera.stop() }
    }

    func add(timestampMs: Double, frame makeFrame: () throws -> Frame) {
        whileRunning {
            // A stuck clock never reaches the session's time-out, so its frames count as none.
            guard let attempts, timestampMs > latestMs else { return }
            (latestMs, idleSeconds) = (timestampMs, 0)
            if attempts.canRetry { return }
            let frame = try makeFrame(), result = try attempts.update(frame, timestampMs: timestampMs)
            screen = nextScreen(attempts, frame)
            if screen.isOver {
                end(Outcome(result: result, bestFrame: attempts.bestFrame, evidence: attempts.evidence))
            }
        }
    }

    /// For each second that the app is in the foreground.
    func tick() {
        whileRunning {
            idleSeconds += 1
            if idleSeconds > Self.stallSeconds {
                throw FacepadError(.camera, "The camera gave no frame for \(Self.stallSeconds) seconds.")
            }
        }
    }

    func retry() {
        whileRunning {
            try attempts?.retry()
            screen.canRetry = false
        }
    }

    func cancel() { fail(FacepadError(.cancelled, "The user cancelled the check.")) }

    private func nextScreen(_ attempts: Attempts, _ frame: Frame) -> Screen {
        let result = attempts.result, hasFailed = result.isFinal && !result.isLive
        return Screen(
            message: hasFailed ? guidance[.failed] : guidance.text(result),
            detail: hasFailed ? guidance.advice(result) : guidance.step(result),
            progress: hasFailed ? 0 : Double(result.progress), canRetry: attempts.canRetry,
            isOver: result.isFinal && !attempts.canRetry, frameWidth: frame.width, frameHeight: frame.height)
    }

    private func whileRunning(_ work: () throws -> Void) {
        do {
            if isRunning { try work() }
        } catch {
            fail(error as? FacepadError ?? FacepadError(.camera, "The camera failed: \(error)"))
        }
    }

    private func fail(_ error: FacepadError) {
        if screen.isOver { return }
        screen = Screen(message: guidance.text(error), isOver: true)
        end(Outcome(error: error))
    }

    private func end(_ outcome: Outcome) {
        attempts = nil
        camera.stop()
        onOutcome(outcome)
    }
}
