// The Swift side of benchmarks/platforms_speed.py, which asks for `KIND SIZE CALLS` a line, and gets one line back.

import Facepad
import Foundation

let pipeline = try Pipeline.load(URL(fileURLWithPath: "model.onnx"))
let (ticket, frameMs) = (CommandLine.arguments[1], Double(CommandLine.arguments[2])!)
var clips: [Substring: [Frame]] = [:]
for line in try String(contentsOfFile: "frames.txt", encoding: .utf8).split(separator: "\n") {
    let cells = line.split(separator: " "), layout = cells[2].split(separator: ",").map { Int($0)! }
    let all = Plane(copying: try Data(contentsOf: URL(fileURLWithPath: String(cells[1]))))
    clips[cells[0], default: []].append(try Frame.of(all, all, all, layout: layout))
}

/// It gives the number of frames that were judged.
func call(_ kind: Substring, _ clip: [Frame], _ template: Template) throws -> Int {
    switch kind {
    case "check": _ = try pipeline.check(clip[0])
    case "enroll": _ = try pipeline.enroll(clip[0])
    case "verify": _ = try pipeline.verify(clip[0], template)
    default:
        let session = try kind == "ticket" ? pipeline.session(ticket: ticket) : pipeline.session()
        var frames = 0
        while !session.result.isFinal {
            try session.update(clip[frames % clip.count], timestampMs: Double(frames) * frameMs)
            frames += 1
        }
        if kind == "ticket" { _ = try session.evidence() }
        return frames
    }
    return 1
}

while let words = readLine()?.split(separator: " ") {
    let clip = clips[words[1]]!, template = try pipeline.enroll(clip[0]).template!, start = clock()
    let frames = try (0..<Int(words[2])!).reduce(0) { frames, _ in try frames + call(words[0], clip, template) }
    print(Double(clock() - start) / 1000 / Double(frames))  // the clock counts microseconds of CPU time
    fflush(stdout)
}
