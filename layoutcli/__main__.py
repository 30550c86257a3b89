from layoutcli.cli.app import main

main()
