/// Why a verdict was given or, while a session goes on, what the user should do. A plugin may add its own.
public struct Reason: RawRepresentable, Hashable, CustomStringConvertible, Sendable {
    /// As the model file names it, such as `too_far`.
    public let rawValue: String
    public var description: String { rawValue }

    public init(rawValue: String) { self.rawValue = rawValue }
}

/// A reason with its text for the user.
struct Finding: Sendable {
    let reason: Reason
    let guidance: String
}

/// The names behind a model file's numbers, with each reason's guidance and each setting's limit, from its metadata.
struct Codes: Sendable {
    let verdicts: [Verdict]
    let findings: [Finding]
    let settings: [String]
    private let actions: [String]
    private let limits: [Int]

    init(_ file: ModelFile) throws {
        let reasons = try file.list("reasons"), guidance = try file.list("guidance", separator: "\n")
        verdicts = try file.list("verdicts").map { Verdict(rawValue: $0) ?? .undecided }
        findings = zip(reasons, guidance).map { Finding(reason: Reason(rawValue: $0), guidance: $1) }
        (settings, actions, limits) = try (file.list("settings"), file.list("actions"), file.numbers("limits"))
        guard guidance.count == reasons.count, limits.count == settings.count, limits.count <= Generated.settingSlots
        else { throw ModelFile.refusal("its metadata is inconsistent; build it again") }
    }

    func finding(_ reason: Reason) throws -> Finding {
        findings[try position(of: reason.rawValue, in: findings.map(\.reason.rawValue))]
    }

    func bit(_ action: Action) throws -> Int { try 1 << position(of: action.rawValue, in: actions) }

    /// The `settings` input.
    func slots(_ values: [String: Double]) throws -> [Double] {
        var slots = [Double](repeating: 0, count: Generated.settingSlots)
        for (name, value) in values {
            let slot = try position(of: name, in: settings)
            try require(
                value >= 0 && value <= Double(limits[slot]),
                "The setting \(name) must be 0 to \(limits[slot]), not \(Int(exactly: value).map(String.init) ?? "\(value)")."
            )
            slots[slot] = value
        }
        return slots
    }

    /// The reverse of `slots`. Zero is every setting's default.
    func values(_ slots: [Double]) throws -> [String: Double] {
        try require(
            slots.dropFirst(settings.count).allSatisfy { $0 == 0 },
            "This model file is too old for the settings that are asked for; export it again.")
        return Dictionary(zip(settings, slots).filter { $1 != 0 }) { first, _ in first }
    }

    private func position(of name: String, in names: [String]) throws -> Int {
        guard let position = names.firstIndex(of: name) else {
            throw FacepadError(.input, "This model does not know '\(name)'; build it again.")
        }
        return position
    }
}
