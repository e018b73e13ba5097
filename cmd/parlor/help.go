package main

import (
	"flag"
	"path"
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
		con.printf("  %-14s %s\n", cmd.name, cmd.summary)
	}
	con.printf("\nExamples:\n")
	for _, cmd := range commands {
		con.printf("  %s\n", cmd.examples[0])
	}
	con.printf("\nparlor COMMAND --help lists a command's flags, and parlor --version names this build.\n")
}

// flagGroup is a heading in the help. Its flags are named by patterns, in the order that they are shown.
type flagGroup struct {
	title string
	flags []string
}

// flagGroups has the everyday flags first. A flag is shown in the first group that names it.
var flagGroups = []flagGroup{
	{"Everyday", []string{"addr", "data", "base-url", "origin", "acme-domain", "contact", "backup-dir", "hosting-token", "zone"}},
	{"Democracy", []string{"democracy", "day-ends", "weekdays", "weekend", "clean-usernames"}},
	{"Access and privacy", []string{"admin-token", "private-results", "retention-days", "webhook-*"}},
	{"HTTPS and proxies", []string{"tls-*", "acme-*", "trusted-proxies", "prefer-http2"}},
	{"Sign-in", []string{"oidc-*", "*-client-*"}},
	{"Backups, logs and metrics", []string{"backup-*", "log-*", "metrics-*"}},
	{"Limits", []string{"max-*"}},
	{"Several machines", []string{"nats*", "cluster-*"}},
	{"Other", []string{"*"}},
}

// fewFlags is how many a command can have without headings.
const fewFlags = 12

// take returns the group's flags, and the rest.
func (g flagGroup) take(all []*flag.Flag) (own, rest []*flag.Flag) {
	rest = all
	for _, pattern := range g.flags {
		var others []*flag.Flag
		for _, f := range rest {
			matches, _ := path.Match(pattern, f.Name) // The patterns are well formed.
			if matches {
				own = append(own, f)
			} else {
				others = append(others, f)
			}
		}
		rest = others
	}
	return own, rest
}

// describeFlag returns the word for a flag's value, and what the flag sets, with any default.
func describeFlag(f *flag.Flag) (value, usage string) {
	value, usage = flag.UnquoteUsage(f)
	if f.DefValue != "" && f.DefValue != "0" && f.DefValue != "false" {
		usage += " (default " + f.DefValue + ")"
	}
	return value, usage
}

func printFlags(con console, flags []*flag.Flag) {
	for _, f := range flags {
		value, usage := describeFlag(f)
		con.printf("  --%s %s   %s\n      %s\n", f.Name, value, variableOf(f.Name), usage)
	}
}

func printGroupedFlags(con console, flags []*flag.Flag) {
	for _, group := range flagGroups {
		var own []*flag.Flag
		own, flags = group.take(flags)
		if len(own) > 0 {
			con.printf("\n%s:\n", group.title)
			printFlags(con, own)
		}
	}
}

func printCommandHelp(con console, cmd command, flags *flag.FlagSet) {
	con.printf("parlor %s: %s\n\nFlags, each with the variable that can stand for it:\n", cmd.name, cmd.summary)
	var all []*flag.Flag
	flags.VisitAll(func(f *flag.Flag) { all = append(all, f) })
	if len(all) <= fewFlags {
		printFlags(con, all)
	} else {
		printGroupedFlags(con, all)
	}
	con.printf("\nExamples:\n")
	for _, example := range cmd.examples {
		con.printf("  %s\n", example)
	}
}
