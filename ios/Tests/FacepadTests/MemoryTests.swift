import Facepad
import XCTest

#if os(Linux)
final class MemoryTests: XCTestCase {
    /// Sessions on frames of changing size, of which some enrol, verify or answer a ticket.
    func testItStaysFlatOver10000Frames() throws {
        let pipeline = try Fixtures.pipeline(), clips = try [Fixtures.clip("live"), [Fixtures.frame("empty")]]
        let verifying = Options().withEnrollment().withTemplate(try Fixtures.template("live"))
        let kinds = [Options(), verifying, Options().withTicket("fp1:0123456789abcdef:1,0,0,0,0,0,0,0,0,1")]
        var frames = 0, round = 0, megabytes: [Double] = []
        while frames < 10_000 {
            // Most frames are empty, as those cost the host as much and the model far less.
            let attempts = try Attempts(pipeline, kinds[round % 3], limit: 1), clip = clips[min(round % 4, 1)]
            while !attempts.result.isFinal {
                try attempts.update(clip[frames % clip.count].copy(), timestampMs: 100 * Double(frames))
                frames += 1
                if frames % 1000 == 0 { megabytes.append(try residentMegabytes()) }
            }
            round += 1
        }
        print("Resident MB after each 1,000 frames:", megabytes)
        XCTAssertLessThan(megabytes[9] - megabytes[1], 1)
    }

    private func residentMegabytes() throws -> Double {
        let pages = try String(contentsOfFile: "/proc/self/statm", encoding: .utf8).split(separator: " ")[1]
        return try XCTUnwrap(Double(pages)) * Double(getpagesize()) / 1e6
    }
}
#endif
