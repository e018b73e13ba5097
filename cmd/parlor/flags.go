package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"time"

	"parlor/cmd/parlor/internal/app"
)

func variableOf(flagName string) string {
	return "PARLOR_" + strings.ToUpper(strings.ReplaceAll(flagName, "-", "_"))
}

const (
	notANumber  = "it must be a whole number, in digits alone"
	notABoolean = "it must be true or false"
)

// reword rewrites package flag's errors. Whole numbers and booleans are all that it parses for us.
var reword = strings.NewReplacer(
	"flag provided but not defined: -", "there is no flag --",
	"flag needs an argument: -", "a value must follow --",
	"for flag -", "for --",
	`" for -`, `" for --`,
).Replace

// explain words an error of package flag, which says only "parse error" of a value that it cannot read.
func explain(err error, boolean bool) string {
	cause := notANumber
	if boolean {
		cause = notABoolean
	}
	return strings.Replace(reword(err.Error()), "parse error", cause, 1)
}

func isBoolean(f *flag.Flag) bool {
	value, ok := f.Value.(interface{ IsBoolFlag() bool })
	return ok && value.IsBoolFlag()
}

// parseFlags reads the arguments, and each flag that they leave out from its variable.
func parseFlags(flags *flag.FlagSet, args []string, getenv func(string) string) error {
	flags.SetOutput(io.Discard)
	err := flags.Parse(args)
	if errors.Is(err, flag.ErrHelp) {
		return err
	}
	if err != nil {
		return errors.New(explain(err, strings.HasPrefix(err.Error(), "invalid boolean")))
	}
	if flags.NArg() > 0 {
		return fmt.Errorf("%q is not a flag", flags.Arg(0))
	}
	var errs []error
	flags.VisitAll(func(f *flag.Flag) {
		if value := strings.TrimSpace(getenv(variableOf(f.Name))); value != "" && !isGiven(flags, f.Name) {
			if err := flags.Set(f.Name, value); err != nil {
				errs = append(errs, fmt.Errorf("%s: %s", variableOf(f.Name), explain(err, isBoolean(f))))
			}
		}
	})
	return errors.Join(errs...)
}

// isGiven reports whether an argument or a variable has set a flag.
func isGiven(flags *flag.FlagSet, name string) (given bool) {
	flags.Visit(func(f *flag.Flag) { given = given || f.Name == name })
	return given
}

// needs refuses any of the flags that do nothing without a missing one.
func needs(flags *flag.FlagSet, missing string, dependents ...string) error {
	for _, name := range dependents {
		if isGiven(flags, name) {
			return fmt.Errorf("--%s needs --%s", name, missing)
		}
	}
	return nil
}

// splitList takes entries with commas or spaces between them.
func splitList(text string) []string { return strings.Fields(strings.ReplaceAll(text, ",", " ")) }

func contactFlag(flags *flag.FlagSet, into *string) {
	const maxLength = 300
	flags.Func("contact", "how to reach you, for the privacy page: an email address, a URL or some `text`", func(text string) error {
		*into = strings.TrimSpace(text)
		if len([]rune(*into)) > maxLength {
			return fmt.Errorf("it must be at most %d characters", maxLength)
		}
		return nil
	})
}

func dataFlag(flags *flag.FlagSet, dir *string) {
	flags.StringVar(dir, "data", "parlor-data", "the `folder` that holds the log and the statistics")
}

// urlFlag reads the address of a site: a scheme and a host, and nothing more.
func urlFlag(flags *flag.FlagSet, into **url.URL, name, usage string) {
	flags.Func(name, usage, func(text string) error {
		site, err := url.Parse(strings.TrimSuffix(text, "/"))
		if err != nil || !isSite(site) || strings.ContainsAny(text, "?#") {
			return errors.New("it must look like https://games.example.org, without a path")
		}
		*into = site
		return nil
	})
}

func isSite(u *url.URL) bool {
	isWeb := u.Scheme == "http" || u.Scheme == "https"
	return isWeb && u.Host != "" && u.Path == "" && u.User == nil
}

func zoneFlag(flags *flag.FlagSet, into **time.Location) {
	flags.Func("zone", "the IANA time `zone` in which Democracy's days end (default UTC)", func(name string) (err error) {
		*into, err = time.LoadLocation(name)
		if err != nil || name == "Local" {
			return errors.New("it must be an IANA name such as Europe/Paris")
		}
		return nil
	})
}

func proxiesFlag(flags *flag.FlagSet, into *[]netip.Prefix) {
	rangesFlag(flags, into, "trusted-proxies", "comma-separated `addresses` or CIDR ranges whose X-Forwarded headers count")
}

func rangesFlag(flags *flag.FlagSet, into *[]netip.Prefix, name, usage string) {
	flags.Func(name, usage, func(text string) error {
		for _, entry := range splitList(text) {
			prefix, err := netip.ParsePrefix(entry)
			if addr, addrErr := netip.ParseAddr(entry); addrErr == nil {
				prefix, err = addr.Unmap().Prefix(addr.Unmap().BitLen())
			}
			if err != nil {
				return fmt.Errorf("%q is neither an IP address nor a CIDR range", entry)
			}
			*into = append(*into, prefix)
		}
		return nil
	})
}

func retentionFlag(flags *flag.FlagSet, into *int) {
	flags.Func("retention-days", "erase a match's names and texts so many `days` after its end (default: keep them)", func(text string) (err error) {
		*into, err = strconv.Atoi(strings.TrimSpace(text))
		if err != nil || *into < 0 || *into > app.MaxRetentionDays {
			return fmt.Errorf("it must be a whole number of days up to %d, or 0 to keep everything", app.MaxRetentionDays)
		}
		return nil
	})
}
