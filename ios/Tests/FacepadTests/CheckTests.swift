import XCTest

@testable import Facepad

/// The view's logic, with a camera that the test plays.
final class CheckTests: XCTestCase {
    func testALiveFaceEndsItWithABestFrameAndATemplate() throws {
        let view = View(Options().withEnrollment())
        view.check.appear()
        XCTAssert(view.isCameraOn)
        try view.play("live")
        let outcome = try XCTUnwrap(view.outcomes.first), best = try XCTUnwrap(outcome.bestFrame)
        XCTAssert(outcome.isLive && outcome.evidence == nil && !view.isCameraOn)
        XCTAssert(try Fixtures.pipeline().verify(best, XCTUnwrap(outcome.template)).isMatch)
        XCTAssertEqual(view.screens.last?.message, "Done")
        view.check.cancel()
        view.check.appear()
        XCTAssert(view.outcomes.count == 1 && !view.isCameraOn)
    }

    func testAttemptsAreLimitedAndAnAttackLooksLikeAnyFailure() throws {
        let view = View(limit: 2)
        view.check.appear()
        try view.play("print")
        let waiting = try XCTUnwrap(view.screens.last)
        XCTAssertEqual(
            [waiting.message, waiting.detail], ["That did not work", "Face the camera in good, even light"])
        XCTAssert(waiting.canRetry && view.outcomes.isEmpty)
        for _ in 0..<20 {  // the user may take their time
            try view.add(Fixtures.frame("live"))
            view.check.tick()
        }
        XCTAssertEqual(view.screens.last, waiting)
        view.check.retry()
        try view.play("print")
        XCTAssertEqual(view.outcomes.map(\.result?.verdict), [.attack])
        XCTAssertNil(view.outcomes.first?.bestFrame)
    }

    func testAFailureSaysItsCause() throws {
        let view = View(Options().withTimeoutMs(300))
        view.check.appear()
        for _ in 0..<6 { try view.add(Fixtures.frame("empty")) }
        XCTAssertEqual(view.screens.last?.detail, "Put your face in the middle")
    }

    func testATicketAllowsOneAttemptAndGivesEvidence() throws {
        let ticket = "fp1:0123456789abcdef:1,0,0,0,2,8,7,1200,0,1", view = View(Options().withTicket(ticket))
        view.check.appear()
        try view.play("live")
        XCTAssert(view.screens.contains { $0.message == "Blink" && $0.detail == "Step 1 of 2 · 1 s left" })
        let outcome = try XCTUnwrap(view.outcomes.first)
        XCTAssertFalse(outcome.isLive)
        XCTAssertEqual(outcome.evidence?.starts(with: "FPEV\u{1}\u{2b}\(ticket)".utf8), true)
    }

    func testASilentCameraOrAStuckClockIsAStall() throws {
        for sendsFrames in [false, true] {
            let view = View(), frame = try Fixtures.frame("live")
            view.check.appear()
            view.add(frame)
            for _ in 0...Check.stallSeconds {
                XCTAssert(view.outcomes.isEmpty)
                if sendsFrames { view.check.add(timestampMs: view.nowMs) { frame } }
                view.check.tick()
            }
            XCTAssert(view.outcomes.map(\.error?.kind) == [.camera] && !view.isCameraOn)
        }
    }

    func testAHiddenViewFreesTheCameraAndKeepsItsSession() throws {
        let view = View(limit: 1)
        view.check.appear()
        view.check.appear()
        view.check.disappear()
        XCTAssert(view.isCameraOn)
        try view.add(Fixtures.frame("live"))
        view.check.disappear()
        for _ in 0..<60 { view.check.tick() }
        XCTAssert(!view.isCameraOn && view.outcomes.isEmpty)
        view.nowMs += 60_000
        view.check.appear()
        try view.add(Fixtures.frame("live"))
        XCTAssertEqual(view.outcomes.map(\.result?.reason), [.timedOut])
    }

    func testEachErrorEndsItOnce() throws {
        let denied = View(), badOption = View(Options().withChallenge(9)), badFrame = View(), cancelled = View()
        denied.refusal = FacepadError(.permissionDenied, "No.")
        let views = [denied, badOption, badFrame, cancelled]
        for view in views { view.check.appear() }
        badFrame.check.add(timestampMs: 0) { try Fixtures.frame("live").withRotation(1) }
        for view in views { view.check.cancel() }
        XCTAssertEqual(views.flatMap(\.outcomes).map(\.error?.kind), [.permissionDenied, .input, .input, .cancelled])
        XCTAssert(views.allSatisfy { !$0.isCameraOn && !$0.outcomes[0].isLive && $0.screens.last?.isOver == true })
        XCTAssertEqual(denied.screens.last?.message, "Allow the camera for this app, then try again")
        XCTAssert(cancelled.outcomes[0].isCancelled)
    }

    func testAnAppRewordsATextByItsKey() throws {
        let guidance = try Guidance(XCTUnwrap(Bundle(url: Fixtures.url("German.bundle"))))
        XCTAssertEqual(try guidance.text(Fixtures.pipeline().check(Fixtures.frame("empty"))), "Gesicht in die Mitte")
        XCTAssertEqual([guidance[.tryAgain], guidance[.cancel]], ["Noch einmal", "Cancel"])
    }

    func testTheOvalFollowsThePreviewAndFitsTheView() {
        let screen = Screen(message: "")
        XCTAssertEqual(screen.oval(width: 480, height: 640).width, Generated.ovalWidth * 480, accuracy: 1e-9)
        XCTAssertEqual(screen.oval(width: 600, height: 1280).width, Generated.ovalWidth * 960, accuracy: 1e-9)
        XCTAssertEqual(screen.oval(width: 1000, height: 100).height, 100, accuracy: 1e-9)
        XCTAssertEqual(screen.oval(width: 100, height: 1000).width, 100)
    }
}

private final class View: Camera {
    private(set) var check: Check!
    private(set) var isCameraOn = false, screens: [Screen] = [], outcomes: [Outcome] = []
    var refusal: FacepadError?, nowMs = 0.0

    init(_ options: Options = Options(), limit: Int = 3) {
        check = Check(
            camera: self, attempts: { try Attempts(Fixtures.pipeline(), options, limit: limit) },
            onScreen: { self.screens.append($0) }, onOutcome: { self.outcomes.append($0) })
    }

    func start() throws {
        if let refusal { throw refusal }
        isCameraOn = true
    }

    func stop() { isCameraOn = false }

    func add(_ frame: Frame) {
        nowMs += 100
        check.add(timestampMs: nowMs) { frame }
    }

    /// Until the attempt has ended.
    func play(_ name: String) throws {
        let clip = try Fixtures.clip(name)
        for index in 0..<200 where outcomes.isEmpty && screens.last?.canRetry != true { add(clip[index % clip.count]) }
    }
}
