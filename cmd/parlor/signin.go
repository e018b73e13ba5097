package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"net/url"
	"strings"

	"parlor/http/config"
)

func signInFlags(flags *flag.FlagSet, in *config.SignIn) {
	flags.Func("oidc-issuer", "the issuer `URL` of an OpenID provider that people may sign in with", func(text string) error {
		issuer, err := url.Parse(text)
		hasMore := strings.ContainsAny(text, "?#") || strings.Contains(text, "/.well-known/")
		if err != nil || issuer.Host == "" || issuer.User != nil || hasMore {
			return errors.New("it must look like https://accounts.google.com, without /.well-known/openid-configuration")
		}
		if !isSafeToCall(issuer) {
			return errors.New("it must start with https://, unless the provider is on loopback")
		}
		in.Issuer = text
		in.Title = cmp.Or(in.Title, issuer.Hostname())
		return nil
	})
	flags.StringVar(&in.Title, "oidc-title", "", "the `name` of that provider on buttons (default: the issuer's host)")
	flags.Func("oidc-claim", "a `NAME=VALUE` that its tokens must have, such as hd=example.org; repeat it to require several", func(text string) error {
		name, value, _ := strings.Cut(text, "=")
		claim := config.Claim{Name: strings.TrimSpace(name), Value: strings.TrimSpace(value)}
		if claim.Name == "" || claim.Value == "" {
			return errors.New("it must look like hd=example.org")
		}
		in.Claims = append(in.Claims, claim)
		return nil
	})
	for _, p := range providersOf(in) {
		flags.StringVar(&p.client.ID, p.flag+"-client-id", "", "this server's client `ID` at "+p.title)
		flags.StringVar(&p.client.Secret, p.flag+"-client-secret", "", "this server's client `secret` at "+p.title)
	}
}

type providerFlags struct {
	flag   string
	title  string
	client *config.OAuthClient
}

func providersOf(in *config.SignIn) []providerFlags {
	return []providerFlags{
		{"oidc", "the OpenID provider", &in.OIDC},
		{"twitch", "Twitch", &in.Twitch},
		{"discord", "Discord", &in.Discord},
	}
}

// checkSignIn refuses a provider that is half set up.
func checkSignIn(in config.SignIn) error {
	for _, p := range providersOf(&in) {
		if (p.client.ID == "") != (p.client.Secret == "") {
			return fmt.Errorf("--%[1]s-client-id and --%[1]s-client-secret go together", p.flag)
		}
	}
	if (in.Issuer == "") != (in.OIDC.ID == "") {
		return errors.New("--oidc-issuer, --oidc-client-id and --oidc-client-secret go together")
	}
	if in.Issuer == "" && (len(in.Claims) > 0 || in.Title != "") {
		return errors.New("--oidc-claim and --oidc-title need --oidc-issuer")
	}
	return nil
}
