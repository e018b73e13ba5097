package released_test

import (
	"os/exec"
	"regexp"
	"slices"
	"testing"
)

var (
	commandInHelp = regexp.MustCompile(`(?m)^  ([a-z-]+) +[A-Za-z]`)
	flagInHelp    = regexp.MustCompile(`(?m)^  (--[a-z0-9-]+) (\S*) +(PARLOR_\w+)$`)
)

func testCommands(t *testing.T, program string) {
	output := func(args ...string) string {
		out, err := exec.CommandContext(t.Context(), program, args...).CombinedOutput()
		if err != nil {
			t.Errorf("parlor %v: %v: %s", args, err, out)
		}
		return string(out)
	}
	output("--version")

	// A line is a command, or a command with one flag and that flag's variable.
	var today []string
	for _, command := range commandInHelp.FindAllStringSubmatch(output("--help"), -1) {
		name := command[1]
		if name == "parlor" {
			continue // The line is an example.
		}
		today = append(today, name)
		for _, found := range flagInHelp.FindAllStringSubmatch(output(name, "--help"), -1) {
			flag, value, variable := found[1], found[2], found[3]
			if value != "" {
				flag += "=VALUE"
			}
			today = append(today, name+" "+flag+" "+variable)
		}
	}
	rewriteIfPinning(t, "commands.txt", today)
	for _, line := range listing(t, "commands.txt") {
		if !slices.Contains(today, line) {
			t.Errorf("the help lacks the released %q", line)
		}
	}
}
