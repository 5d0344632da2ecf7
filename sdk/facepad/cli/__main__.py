from facepad.cli import main

main()
