package main

import (
	"flag"
	"runtime/debug"
)

// release is set by a release build, with -ldflags "-X main.release=v1.2.3".
var release string

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return info.Main.Version
	}
	return release
}

func printHelp(con console) {
	con.printf("Parlor is a self-hosted party-game server. With no arguments it serves on port 8000.\n\nCommands:\n")
	for _, cmd := range commands {
		con.printf("  %-8s %s\n", cmd.name, cmd.summary)
	}
	con.printf("\nExamples:\n")
	for _, cmd := range commands {
		con.printf("  %s\n", cmd.examples[0])
	}
	con.printf("\nparlor COMMAND --help lists a command's flags, and parlor --version names this build.\n")
}

func printCommandHelp(con console, cmd command, flags *flag.FlagSet) {
	con.printf("parlor %s: %s\n\nFlags, each with the variable that can stand for it:\n", cmd.name, cmd.summary)
	flags.VisitAll(func(f *flag.Flag) {
		value, usage := flag.UnquoteUsage(f)
		if f.DefValue != "" && f.DefValue != "0" && f.DefValue != "false" {
			usage += " (default " + f.DefValue + ")"
		}
		con.printf("  --%s %s   %s\n      %s\n", f.Name, value, variableOf(f.Name), usage)
	})
	con.printf("\nExamples:\n")
	for _, example := range cmd.examples {
		con.printf("  %s\n", example)
	}
}
