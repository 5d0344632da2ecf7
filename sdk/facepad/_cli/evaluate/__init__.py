import typer

from facepad._cli.evaluate import cross, device, matching, oulu_npu, pad, scores

app = typer.Typer(help="Measure error rates, and write a report.", no_args_is_help=True, add_completion=False)
app.command("pad")(pad.run)
app.command("cross")(cross.run)
app.command("oulu-npu")(oulu_npu.run)
app.command("simulate-oulu-npu")(oulu_npu.simulate)
app.command("matching")(matching.run)
app.command("uhdb11")(matching.uhdb11)
app.command("uhdb11-manifest")(matching.manifest)
app.command("simulate-uhdb11")(matching.simulate)
app.command("scores")(scores.run)
app.command("device")(device.run)
