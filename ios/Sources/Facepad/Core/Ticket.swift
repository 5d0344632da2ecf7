import Foundation

/// A server's order for one session. docs/model-file.md describes its text, and the evidence that answers it.
struct Ticket {
    private static let longest = 255, number = #"[0-9]{1,16}(\.[0-9]{1,6})?"#
    private static let pattern =
        #"\Afp1:[A-Za-z0-9_-]{16,64}:(\#(number),){0,\#(Generated.settingSlots - 1)}\#(number)\z"#

    let settings: [String: Double]
    let evidenceHead: Data

    init(_ text: String, codes: Codes) throws {
        try require(
            text.utf8.count <= Self.longest && text.range(of: Self.pattern, options: .regularExpression) != nil,
            "The ticket is damaged, or from a newer facepad; pass it on just as the server issued it.")
        try require(
            codes.settings.contains("evidence"), "This model file is too old to answer a ticket; export it again.")
        settings = try codes.values(text.split(separator: ":")[2].split(separator: ",").compactMap { Double($0) })
        try require(
            settings["session"] == 1, "The ticket asks for no session; pass it on just as the server issued it.")
        var head = Data("FPEV".utf8)
        head.append(contentsOf: [1, UInt8(text.utf8.count)])
        evidenceHead = head + Data(text.utf8)
    }
}
