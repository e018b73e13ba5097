package main

import (
	"errors"
	"flag"
	"fmt"
	"net/mail"
	"net/netip"
	"net/url"
	"strings"

	"golang.org/x/net/idna"

	"parlor/cmd/parlor/internal/app"
)

func domainsFlag(flags *flag.FlagSet, into *[]string) {
	const usage = "comma-separated `names` to get and renew certificates for, which accepts the authority's terms"
	flags.Func("acme-domain", usage, func(text string) error {
		for _, entry := range splitList(text) {
			name, err := idna.Lookup.ToASCII(strings.TrimRight(strings.TrimPrefix(entry, "https://"), "/."))
			if err != nil || !isPublicName(name) {
				return fmt.Errorf("%q is not a public name such as games.example.org", entry)
			}
			*into = append(*into, name)
		}
		return nil
	})
}

func isPublicName(name string) bool {
	if _, err := netip.ParseAddr(name); err == nil {
		return false
	}
	hasEmptyLabel := strings.HasPrefix(name, ".") || strings.Contains(name, "..")
	return strings.Contains(name, ".") && !hasEmptyLabel
}

func acmeFlags(flags *flag.FlagSet, acme *app.ACME) {
	domainsFlag(flags, &acme.Domains)
	flags.Func("acme-email", "an email `address` for the account, which some authorities require", func(text string) error {
		address, err := mail.ParseAddress(text)
		if err != nil {
			return errors.New("it must look like you@example.org")
		}
		acme.Email = address.Address
		return nil
	})
	flags.Func("acme-directory", "the `URL` of the authority's ACME directory (default: Let's Encrypt's)", func(text string) error {
		directory, err := url.Parse(text)
		if err != nil || directory.Host == "" || !isSafeToCall(directory) {
			return errors.New("it must start with https://, unless the authority is on loopback")
		}
		acme.Directory = text
		return nil
	})
	flags.StringVar(&acme.CAFile, "acme-ca", "", "a PEM `file` of the roots that vouch for that directory (default: the system's)")
	flags.StringVar(&acme.RedirectAddr, "acme-redirect-addr", ":80", "the `host:port` that sends plain HTTP on to HTTPS, with --acme-domain")
}

// isSafeToCall allows plain HTTP on loopback only.
func isSafeToCall(service *url.URL) bool {
	addr, _ := netip.ParseAddr(service.Hostname())
	return service.Scheme == "https" || service.Scheme == "http" && (addr.IsLoopback() || service.Hostname() == "localhost")
}

// settleACME moves the default address to the port of HTTPS, and refuses flags that would do nothing.
func settleACME(flags *flag.FlagSet, o *app.Options) error {
	if len(o.ACME.Domains) == 0 {
		return needs(flags, "acme-domain", "acme-email", "acme-directory", "acme-ca", "acme-redirect-addr")
	}
	if o.BaseURL != nil && o.BaseURL.Scheme != "https" {
		return errors.New("with --acme-domain, --base-url must start with https://")
	}
	if !isGiven(flags, "addr") {
		o.Addr = ":443"
	}
	return nil
}
