from linviz.cli import main

main()
