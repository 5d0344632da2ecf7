import Foundation

/// A row of a table that facepad exported. docs/export.md describes the tables, and the data beside them.
struct Row {
    private let kind: String
    private let cells: [String: String]
    private let data: Plane

    /// Every row of `kind`.tsv; there is at least one.
    static func read(_ kind: String, in folder: Folder) throws -> [Row] {
        let text = String(decoding: try folder.read("\(kind).tsv"), as: UTF8.self)
        let lines = text.split { $0 == "\n" || $0 == "\r\n" }.map { $0.components(separatedBy: "\t") }
        guard lines.count > 2, lines[0].count >= 2, lines[0][0] == "facepad-\(kind)" else { throw damaged(kind) }
        try require(lines[0][1] == "1", "\(kind).tsv has a newer format; upgrade this library.")
        let data = Plane(copying: try folder.read("\(kind).bin"))
        return try lines.dropFirst(2).map { line in
            guard line.count == lines[1].count else { throw damaged(kind) }
            return Row(kind: kind, cells: Dictionary(zip(lines[1], line)) { first, _ in first }, data: data)
        }
    }

    func text(_ column: String) throws -> String { try present(cells[column]) }

    /// They are separated by commas, and "-" is none.
    func numbers<Number: LosslessStringConvertible>(_ column: String) throws -> [Number] {
        let cell = try text(column)
        return cell == "-" ? [] : try cell.components(separatedBy: ",").map { try present(Number($0)) }
    }

    func number(_ column: String) throws -> Double { try present(Double(text(column))) }

    /// The part of the data that a cell names by its offset and length.
    func span(_ column: String) throws -> Plane {
        let span: [Int] = try numbers(column)
        guard span.count == 2, span[0] >= 0, span[1] >= 0, span[1] <= data.bytes.count - span[0] else {
            throw Self.damaged(kind)
        }
        return data[span[0]..<span[0] + span[1]]
    }

    func template(matcher: String) throws -> Template {
        try withExtendedLifetime(data) { Template(matcher: matcher, data: Data(try span("template").bytes)) }
    }

    private func present<Value>(_ value: Value?) throws -> Value {
        guard let value else { throw Self.damaged(kind) }
        return value
    }

    private static func damaged(_ kind: String) -> FacepadError {
        FacepadError(.input, "\(kind).tsv or its data is damaged; copy it again.")
    }
}
