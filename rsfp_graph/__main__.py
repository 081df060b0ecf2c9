from rsfp_graph.cli.main import main

main()
