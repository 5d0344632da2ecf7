import Foundation

/// A loaded model file. Load it once, off the main thread, and keep it; it is safe to share between threads.
public final class Pipeline: Sendable {
    private static let fromBundle = Result { try load(Folder.bundled) }

    let codes: Codes
    let matcher: String
    private let templateBytes: Int
    private let engine: Engine

    /// Whether the model has a matcher, which enrolment and verification need.
    public var hasMatcher: Bool { templateBytes > 0 }

    private init(_ file: ModelFile) throws {
        engine = file.engine
        codes = try Codes(file)
        matcher = try file.entry("matcher")
        templateBytes = try file.number("template_bytes")
    }

    /// The model in the app's `facepad.bundle`, which the first call loads and the process then keeps.
    public static func bundled() throws -> Pipeline { try fromBundle.get() }

    /// The model in an exported folder. `threads` work on each frame.
    public static func load(_ exported: Folder, threads: Int = 1) throws -> Pipeline {
        try load(exported.read("model.onnx"), threads: threads)
    }

    public static func load(_ file: URL, threads: Int = 1) throws -> Pipeline {
        try load(Folder(file.deletingLastPathComponent()).read(file.lastPathComponent), threads: threads)
    }

    public static func load(_ content: Data, threads: Int = 1) throws -> Pipeline {
        try require((1...256).contains(threads), "A pipeline has 1 to 256 threads, not \(threads).")
        return try Pipeline(ModelFile(content, threads: Int32(threads)))
    }

    /// Judge one picture. For a camera, a session is safer.
    public func check(_ frame: Frame) throws -> CheckResult { try still(frame, Options()) }

    /// Judge one picture, and give its face's template whatever the verdict, as for an identity card.
    ///
    /// With no template, the reason says why the face is not fit to enrol.
    public func enroll(_ frame: Frame) throws -> CheckResult { try still(frame, Options().withEnrollment()) }

    /// The verdict is live only if the face is live and also matches.
    public func verify(_ frame: Frame, _ template: Template) throws -> CheckResult { try verify(frame, [template]) }

    public func verify(_ frame: Frame, _ templates: [Template]) throws -> CheckResult {
        try still(frame, Options().withTemplates(templates))
    }

    /// Whether two pictures show one person. Either may be of an identity card, and neither need be live.
    public func compare(_ first: Frame, _ second: Frame) throws -> Comparison {
        func enrolled(_ which: String, _ frame: Frame, _ options: Options) throws -> (CheckResult, Template) {
            let result = try still(frame, options.withEnrollment())
            guard let template = result.template else {
                throw FacepadError(.input, "The \(which) picture cannot be compared (\(result.reason)); use another.")
            }
            return (result, template)
        }
        let (one, template) = try enrolled("first", first, Options())
        return Comparison(first: one, second: try enrolled("second", second, Options().withTemplate(template)).0)
    }

    /// Start one attempt on a camera's frames. It throws if an option is out of the model's range.
    public func session(_ options: Options = Options()) throws -> Session {
        guard let text = options.ticket else {
            return try Session(self, request(options.with(options.sessionSettings(codes))))
        }
        try require(options.settings.isEmpty, "A ticket sets the session's options; give only templates beside it.")
        let ticket = try Ticket(text, codes: codes)
        return try Session(self, request(options.with(ticket.settings)), evidenceHead: ticket.evidenceHead)
    }

    /// Start the attempt that a server's ticket asks for.
    public func session(ticket: String) throws -> Session { try session(Options().withTicket(ticket)) }

    func still(_ frame: Frame, _ options: Options) throws -> CheckResult {
        try run(frame, request(options)).result(codes: codes, matcher: matcher)
    }

    /// The inputs that stay the same through a session.
    func request(_ options: Options) throws -> [Tensor] {
        // A failed look-up must not turn verification into a plain liveness check.
        try require(options.templates?.isEmpty != true, "There is no template; enrol the person first.")
        try require(
            hasMatcher || options.templates == nil && options.settings["enroll"] == nil,
            "This model has no matcher; build one with `facepad build --matcher NAME`.")
        var rows = Data()
        for template in options.templates ?? [] {
            guard template.matcher == matcher else { throw Template.refusal("was not made by this model's matcher") }
            guard template.data.count == templateBytes else { throw Template.refusal("is damaged") }
            rows += template.data
        }
        let shape = options.templates.map { [$0.count, templateBytes] } ?? [0, 0]
        return [
            Tensor("settings", try codes.slots(options.settings)),
            Tensor("templates", Plane(copying: rows), shape: shape),
            Tensor("given_points", [Float](), shape: [0, 2]),
        ]
    }

    func run(_ frame: Frame, _ request: [Tensor], timestampMs: Double = 0, state: [Double] = []) throws -> Outputs {
        let planes = frame.planes.enumerated().map { Tensor("plane\($0)", $1) }
        let layout = Tensor("layout", frame.layout.map { Int32($0) })
        let rest = [layout, Tensor("timestamp_ms", [timestampMs]), Tensor("state", state)]
        do {
            return Outputs(try engine.run(planes + rest + request, outputs: Outputs.names))
        } catch let failure as Engine.Failure {
            throw FacepadError(.model, "The model failed to run: \(failure.message)")
        }
    }
}
