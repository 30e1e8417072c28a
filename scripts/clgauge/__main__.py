from clgauge.cli import main

main()
