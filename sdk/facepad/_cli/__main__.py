from facepad._cli import main

main()
