/// What a session asks of the user. `Options()` is a passive check, and each method gives a changed copy.
///
/// The model file sets each option's highest value. `Pipeline.session` throws for one that is out of range.
public struct Options: Sendable {
    private(set) var settings: [String: Double] = [:]
    private(set) var actions: Set<Action> = []
    /// Nil for liveness alone.
    private(set) var templates: [Template]?
    private(set) var ticket: String?

    public init() {}

    /// Ask for `count` actions, drawn at random from those `allowed`.
    public func withChallenge(_ count: Int, _ allowed: [Action] = Action.allCases) -> Options {
        var changed = with(["challenge_count": Double(count)])
        changed.actions = Set(allowed)
        return changed
    }

    /// The time for each action of a challenge; by default 5 s.
    public func withActionLimitMs(_ limit: Int) -> Options { with(["action_limit_ms": Double(limit)]) }

    /// By default 10 s plus the actions' limits.
    public func withTimeoutMs(_ timeout: Int) -> Options { with(["timeout_ms": Double(timeout)]) }

    /// 1 asks for twice the evidence, 2 for three times.
    public func withStrictness(_ strictness: Double) -> Options { with(["strictness": strictness]) }

    /// A session that ends live then has a template.
    public func withEnrollment() -> Options { with(["enroll": 1]) }

    /// The session ends live only if the face also matches.
    public func withTemplate(_ template: Template) -> Options { withTemplates([template]) }

    /// Several templates of one person, of which one must match.
    public func withTemplates(_ templates: [Template]) -> Options {
        var changed = self
        changed.templates = templates
        return changed
    }

    /// Do as a server's ticket asks, and collect evidence for it. Only templates may be given beside it.
    public func withTicket(_ ticket: String) -> Options {
        var changed = self
        changed.ticket = ticket
        return changed
    }

    func with(_ values: [String: Double]) -> Options {
        var changed = self
        changed.settings.merge(values) { _, new in new }
        return changed
    }

    /// The model's settings for a session without a ticket. Each call draws a new challenge.
    func sessionSettings(_ codes: Codes) throws -> [String: Double] {
        for name in ["challenge_count", "action_limit_ms", "timeout_ms"] {  // the model takes zero for the default
            try require(settings[name] != 0, "The setting \(name) must be above 0; leave it out for the default.")
        }
        var all = with(["session": 1]).settings
        if settings["challenge_count"] != nil {
            try require(!actions.isEmpty, "A challenge needs at least one action to draw from.")
            all["challenge_actions"] = Double(try actions.map(codes.bit).reduce(0, |))
            all["challenge_seed"] = Double(Int64.random(in: 1...(1 << 52)))  // from the system's secure source
        }
        return all
    }
}
