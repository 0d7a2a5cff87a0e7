from pystats.cli import main

main()
